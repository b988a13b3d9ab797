# Checks the GraphQL in src/providers/github against GitHub's published schema, and writes its types.
schema: node_modules/@octokit/graphql-schema/schema.json
documents: src/providers/github/**/*.ts
generates:
  src/providers/github/graphql/generated/types.ts:
    plugins: [typescript-operations]
    config:
      scalars: { DateTime: string, GitObjectID: string, URI: string }
      mergeFragmentTypes: true
      disableDescriptions: true
