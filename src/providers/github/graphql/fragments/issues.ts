/** `@include(if: true)` makes a field optional in the generated types, since an older server lacks it. */
export const ISSUES = /* GraphQL */ `
  fragment Link on Issue {
    number
    repository {
      nameWithOwner
    }
  }
  fragment BlockerPage on IssueConnection {
    nodes {
      ...Link
    }
    pageInfo {
      ...Cursor
    }
  }
  fragment Blockers on Issue {
    blockedBy(first: 10) @include(if: true) {
      ...BlockerPage
    }
  }
  fragment Family on Issue {
    subIssuesSummary @include(if: true) {
      total
    }
    parent @include(if: true) {
      ...Link
    }
  }
  fragment ClosingPull on PullRequest {
    number
    closed
    ...Head
    repository {
      nameWithOwner
    }
    author {
      ...Actor
    }
  }
  fragment ClosingPullPage on PullRequestConnection {
    nodes {
      ...ClosingPull
    }
    pageInfo {
      ...Cursor
    }
  }
  fragment Referrer on Issue {
    ...Link
    body
    stateReason
    author {
      ...Actor
    }
    labels(last: 20) {
      ...LabelPage
    }
  }
  fragment Summary on Issue {
    id
    number
    title
    body
    url
    closed
    stateReason
    author {
      ...Actor
    }
    labels(first: 20) {
      ...LabelPage
    }
    assignees(last: 10) {
      nodes {
        login
      }
    }
    closedByPullRequestsReferences(first: 5) {
      ...ClosingPullPage
    }
    discussion: comments(last: 20) {
      totalCount
      nodes {
        author {
          ...Actor
        }
      }
    }
    ...Blockers
    ...Family
  }
  fragment IssuePage on IssueConnection {
    nodes {
      ...Summary
    }
    pageInfo {
      ...Cursor
    }
  }
  fragment IssueEventPage on IssueTimelineItemsConnection {
    nodes {
      __typename
      ... on LabeledEvent {
        createdAt
        actor {
          ...Actor
        }
        label {
          name
        }
      }
      ... on CrossReferencedEvent {
        source {
          __typename
          ...Referrer
          ...ClosingPull
          ... on PullRequest {
            body
          }
        }
      }
      ... on UnlabeledEvent {
        createdAt
        actor {
          ...Actor
        }
        label {
          name
        }
      }
      ... on RenamedTitleEvent {
        createdAt
        actor {
          ...Actor
        }
      }
      ... on ReopenedEvent {
        createdAt
        actor {
          ...Actor
        }
      }
    }
    pageInfo {
      ...Cursor
    }
  }
  fragment EditPage on UserContentEditConnection {
    nodes {
      editedAt
      editor {
        ...Actor
      }
    }
    pageInfo {
      ...Cursor
    }
  }
  fragment History on Issue {
    lastEditedAt
    editor {
      ...Actor
    }
    userContentEdits(first: 20) {
      ...EditPage
    }
    comments(first: 50) {
      ...CommentPage
    }
    timelineItems(
      first: 50
      itemTypes: [LABELED_EVENT, UNLABELED_EVENT, RENAMED_TITLE_EVENT, REOPENED_EVENT, CROSS_REFERENCED_EVENT]
    ) {
      ...IssueEventPage
    }
  }
  fragment Linked on IssueOrPullRequest {
    __typename
    ...Summary
    ...History
    ... on PullRequest {
      title
      body
      closed
      mergedAt
      author {
        ...Actor
      }
      latestComments: comments(last: 50) {
        nodes {
          ...CommentFields
        }
      }
    }
  }
  fragment Head on PullRequest {
    headRefName
    isCrossRepository
  }
  fragment Merge on PullRequest {
    ...Head
    closed
    mergedAt
    baseRefName
    mergeCommit {
      oid
    }
  }
  fragment Merges on PullRequestConnection {
    nodes {
      ...Merge
    }
  }
  fragment DependencyState on IssueOrPullRequest {
    __typename
    ... on Issue {
      closed
      stateReason
    }
    ... on PullRequest {
      ...Merge
    }
  }
`;
