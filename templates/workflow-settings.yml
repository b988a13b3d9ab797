- name: Check that ralph.toml is committed
  run: |
    if [ ! -f ralph.toml ]; then
      echo "::error::ralph.toml is not committed, so its settings would not apply. Commit it: git add --force ralph.toml"
      exit 1
    fi
