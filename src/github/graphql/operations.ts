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

export const Issues = (lacking: readonly string[]): Operation<Types.IssuesQuery, Types.IssuesQueryVariables> =>
  operation(
    /* GraphQL */ `
      query Issues(
        $owner: String!
        $repo: String!
        $states: [IssueState!]
        $labels: [String!]
        $size: Int!
        $after: String
      ) {
        repository(owner: $owner, name: $repo) {
          issues(first: $size, after: $after, states: $states, labels: $labels) {
            nodes {
              ...Summary
              mentions: timelineItems(last: 20, itemTypes: [CROSS_REFERENCED_EVENT]) {
                nodes {
                  __typename
                  ...Mention
                }
                pageInfo {
                  hasPreviousPage
                }
              }
            }
            pageInfo {
              ...Cursor
            }
          }
        }
      }
    `,
    lacking,
  );

export const Labels = operation<Types.LabelsQuery, Types.LabelsQueryVariables>(/* GraphQL */ `
  query Labels($owner: String!, $repo: String!) {
    repository(owner: $owner, name: $repo) {
      labels(first: 100) {
        ...LabelPage
      }
    }
  }
`);

export const Protection = operation<Types.ProtectionQuery, Types.ProtectionQueryVariables>(/* GraphQL */ `
  query Protection($owner: String!, $repo: String!, $ref: String!) {
    repository(owner: $owner, name: $repo) {
      ref(qualifiedName: $ref) {
        refUpdateRule {
          ...Protection
        }
      }
    }
  }
`);

export const Checks = operation<Types.ChecksQuery, Types.ChecksQueryVariables>(/* GraphQL */ `
  query Checks($owner: String!, $repo: String!, $commit: GitObjectID!, $after: String) {
    repository(owner: $owner, name: $repo) {
      object(oid: $commit) {
        __typename
        ... on Commit {
          statusCheckRollup {
            state
            contexts(first: 100, after: $after) {
              ...ContextPage
            }
          }
        }
      }
    }
  }
`);

export const Workflows = operation<Types.WorkflowsQuery, Types.WorkflowsQueryVariables>(/* GraphQL */ `
  query Workflows($owner: String!, $repo: String!, $tree: GitObjectID!) {
    repository(owner: $owner, name: $repo) {
      object(oid: $tree) {
        __typename
        ... on Tree {
          entries {
            name
            object {
              __typename
              ... on Blob {
                text
              }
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

export const ReviewRequests = operation<Types.ReviewRequestsQuery, Types.ReviewRequestsQueryVariables>(/* GraphQL */ `
  query ReviewRequests($owner: String!, $repo: String!, $number: Int!) {
    repository(owner: $owner, name: $repo) {
      pullRequest(number: $number) {
        timelineItems(last: 20, itemTypes: [REVIEW_REQUESTED_EVENT]) {
          nodes {
            __typename
            ... on ReviewRequestedEvent {
              createdAt
              requestedReviewer {
                __typename
                ... on Bot {
                  login
                }
              }
            }
          }
        }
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
      clientMutationId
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

export const ResolveThread = operation<Types.ResolveThreadMutation, Types.ResolveThreadMutationVariables>(
  /* GraphQL */ `
    mutation ResolveThread($id: ID!) {
      resolveReviewThread(input: { threadId: $id }) {
        clientMutationId
      }
    }
  `,
);
