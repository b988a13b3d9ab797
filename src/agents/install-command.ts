/** The command that installs agents' npm packages. Some need their install scripts, which npm 12 runs only if allowed. */
export const npmInstallCommand = (packages: readonly string[]): string =>
  `npm install -g ${packages.join(" ")} --allow-scripts=${packages.join(",")}`;
