# Checks the GraphQL in src/github against GitHub's published schema, and writes its types.
schema: node_modules/@octokit/graphql-schema/schema.json
documents: src/github/**/*.ts
generates:
  src/github/graphql/generated/types.ts:
    plugins: [typescript-operations]
    config:
      scalars: { DateTime: string, GitObjectID: string, URI: string }
      mergeFragmentTypes: true
