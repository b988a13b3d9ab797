/** The queries and mutations whose shape is fixed. Those that name a batch of issues are built where they are used. */
import type * as Types from "./generated/types.ts";
import { type Operation, operation } from "./operation.ts";

export const Facts = operation<Types.FactsQuery, Types.FactsQueryVariables>(/* GraphQL */ `
  query Facts($owner: String!, $repo: String!) {
    viewer {
      login
    }
    issueType: __type(name: "Issue") {
      fields {
        name
      }
    }
    repository(owner: $owner, name: $repo) {
      id
      name
      nameWithOwner
      url
      isArchived
      isFork
      hasIssuesEnabled
      viewerPermission
      squashMergeAllowed
      mergeCommitAllowed
      rebaseMergeAllowed
      owner {
        login
      }
      defaultBranchRef {
        name
      }
    }
  }
`);

export const Overview = (
  unsupportedFragments: readonly string[],
): Operation<Types.OverviewQuery, Types.OverviewQueryVariables> =>
  operation(
    /* GraphQL */ `
      query Overview($owner: String!, $repo: String!, $target: String!, $labels: [String!]) {
        repository(owner: $owner, name: $repo) {
          ...Target
          issues(first: 100, states: [OPEN], labels: $labels) {
            ...IssuePage
          }
          finished: issues(first: 50, states: [CLOSED], orderBy: { field: UPDATED_AT, direction: DESC }) {
            nodes {
              ...Referrer
            }
          }
          refs(first: 100, refPrefix: "refs/heads/ralph/") {
            ...BranchPage
          }
          ended: pullRequests(last: 100, states: [CLOSED, MERGED], orderBy: { field: UPDATED_AT, direction: ASC }) {
            nodes {
              ...Head
            }
          }
        }
      }
    `,
    unsupportedFragments,
  );

export const Issues = (
  unsupportedFragments: readonly string[],
): Operation<Types.IssuesQuery, Types.IssuesQueryVariables> =>
  operation(
    /* GraphQL */ `
      query Issues($owner: String!, $repo: String!, $states: [IssueState!], $labels: [String!], $after: String) {
        repository(owner: $owner, name: $repo) {
          issues(first: 100, after: $after, states: $states, labels: $labels) {
            ...IssuePage
          }
        }
      }
    `,
    unsupportedFragments,
  );

export const MergesFrom = operation<Types.MergesFromQuery, Types.MergesFromQueryVariables>(/* GraphQL */ `
  query MergesFrom($owner: String!, $repo: String!, $branch: String!) {
    repository(owner: $owner, name: $repo) {
      pullRequests(last: 20, headRefName: $branch, states: [MERGED]) {
        ...Merges
      }
    }
  }
`);

export const Labels = operation<Types.LabelsQuery, Types.LabelsQueryVariables>(/* GraphQL */ `
  query Labels($owner: String!, $repo: String!) {
    repository(owner: $owner, name: $repo) {
      labels(first: 100) {
        ...LabelPage
      }
    }
  }
`);

export const BranchProtection = operation<Types.BranchProtectionQuery, Types.BranchProtectionQueryVariables>(
  /* GraphQL */ `
    query BranchProtection($owner: String!, $repo: String!, $ref: String!) {
      repository(owner: $owner, name: $repo) {
        ref(qualifiedName: $ref) {
          ...Protection
        }
      }
    }
  `,
);

export const Checks = operation<Types.ChecksQuery, Types.ChecksQueryVariables>(/* GraphQL */ `
  query Checks($owner: String!, $repo: String!, $commit: GitObjectID!, $after: String) {
    repository(owner: $owner, name: $repo) {
      object(oid: $commit) {
        __typename
        ... on Commit {
          statusCheckRollup {
            contexts(first: 100, after: $after) {
              ...ContextPage
            }
          }
        }
      }
    }
  }
`);

export const StatusText = operation<Types.StatusTextQuery, Types.StatusTextQueryVariables>(/* GraphQL */ `
  query StatusText($id: ID!) {
    node(id: $id) {
      __typename
      ... on StatusContext {
        description
      }
    }
  }
`);

export const AskCopilot = operation<Types.AskCopilotMutation, Types.AskCopilotMutationVariables>(/* GraphQL */ `
  mutation AskCopilot($id: ID!) {
    requestCopilotCodeReview(input: { pullRequestId: $id }) {
      success
      failureReason
    }
  }
`);

export const MarkReady = operation<Types.MarkReadyMutation, Types.MarkReadyMutationVariables>(/* GraphQL */ `
  mutation MarkReady($id: ID!) {
    markPullRequestReadyForReview(input: { pullRequestId: $id }) {
      pullRequest {
        headRefOid
        mergeStateStatus
      }
    }
  }
`);

export const Enqueue = operation<Types.EnqueueMutation, Types.EnqueueMutationVariables>(/* GraphQL */ `
  mutation Enqueue($id: ID!, $head: GitObjectID!) {
    enqueuePullRequest(input: { pullRequestId: $id, expectedHeadOid: $head }) {
      clientMutationId
    }
  }
`);

export const Dequeue = operation<Types.DequeueMutation, Types.DequeueMutationVariables>(/* GraphQL */ `
  mutation Dequeue($id: ID!) {
    dequeuePullRequest(input: { id: $id }) {
      clientMutationId
    }
  }
`);

export const ResolveThread = operation<Types.ResolveThreadMutation, Types.ResolveThreadMutationVariables>(
  /* GraphQL */ `
    mutation ResolveThread($id: ID!) {
      resolveReviewThread(input: { threadId: $id }) {
        clientMutationId
      }
    }
  `,
);
