/** What Ralph reads of GitHub. Each list has a fragment named `…Page`, with which `paging.ts` reads the rest of it. */

const COMMON = /* GraphQL */ `
  fragment Actor on Actor {
    __typename
    login
  }
  fragment Cursor on PageInfo {
    hasNextPage
    endCursor
  }
  fragment LabelPage on LabelConnection {
    nodes {
      name
    }
    pageInfo {
      ...Cursor
    }
  }
  fragment CommentPage on IssueCommentConnection {
    nodes {
      id
      body
      createdAt
      author {
        ...Actor
      }
      editor {
        ...Actor
      }
    }
    pageInfo {
      ...Cursor
    }
  }
`;

const ISSUES = /* GraphQL */ `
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
  fragment Mention on CrossReferencedEvent {
    source {
      __typename
      ... on PullRequest {
        number
        headRefName
        isCrossRepository
      }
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
    createdAt
    closedAt
    author {
      ...Actor
    }
    labels(first: 20) {
      ...LabelPage
    }
    discussion: comments {
      totalCount
    }
    ...Blockers
    ...Family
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
      ... on UnlabeledEvent {
        createdAt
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
      }
      ...Mention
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
  fragment Merge on PullRequest {
    merged
    mergedAt
    baseRefName
    isCrossRepository
    mergeCommit {
      oid
    }
  }
  fragment MergePage on PullRequestConnection {
    nodes {
      ...Merge
    }
    pageInfo {
      ...Cursor
    }
  }
  fragment Standing on IssueOrPullRequest {
    __typename
    ... on Issue {
      closed
      closedAt
      stateReason
    }
    ... on PullRequest {
      closed
      closedAt
      ...Merge
    }
  }
`;

const PULLS = /* GraphQL */ `
  fragment ReviewPage on PullRequestReviewConnection {
    nodes {
      id
      body
      createdAt
      author {
        ...Actor
      }
      editor {
        ...Actor
      }
      state
      submittedAt
      commit {
        oid
      }
    }
    pageInfo {
      ...Cursor
    }
  }
  fragment ReplyPage on PullRequestReviewCommentConnection {
    nodes {
      id
      body
      createdAt
      author {
        ...Actor
      }
      editor {
        ...Actor
      }
      state
      pullRequestReview {
        id
      }
    }
    pageInfo {
      ...Cursor
    }
  }
  fragment ThreadPage on PullRequestReviewThreadConnection {
    nodes {
      id
      isResolved
      path
      line
      originalLine
      comments(first: 20) {
        ...ReplyPage
      }
    }
    pageInfo {
      ...Cursor
    }
  }
  fragment PullEventPage on PullRequestTimelineItemsConnection {
    nodes {
      __typename
      ... on UnlabeledEvent {
        createdAt
        label {
          name
        }
      }
      ... on ReadyForReviewEvent {
        createdAt
      }
    }
    pageInfo {
      ...Cursor
    }
  }
  fragment Pull on PullRequest {
    id
    number
    url
    closed
    isDraft
    headRefOid
    updatedAt
    ...Merge
    mergeable
    mergeStateStatus
    reviewDecision
    isMergeQueueEnabled
    isInMergeQueue
    labels(first: 20) {
      ...LabelPage
    }
    comments(first: 50) {
      ...CommentPage
    }
    reviews(first: 50) {
      ...ReviewPage
    }
    reviewThreads(first: 25) {
      ...ThreadPage
    }
    timelineItems(first: 20, itemTypes: [UNLABELED_EVENT, READY_FOR_REVIEW_EVENT]) {
      ...PullEventPage
    }
  }
  fragment PullPage on PullRequestConnection {
    nodes {
      ...Pull
    }
    pageInfo {
      ...Cursor
    }
  }
`;

const BRANCHES = /* GraphQL */ `
  fragment ContextPage on StatusCheckRollupContextConnection {
    nodes {
      __typename
      ... on CheckRun {
        databaseId
        name
        status
        conclusion
        detailsUrl
        checkSuite {
          workflowRun {
            databaseId
            event
            workflow {
              name
            }
          }
        }
      }
      ... on StatusContext {
        id
        context
        state
        targetUrl
      }
    }
    pageInfo {
      ...Cursor
    }
  }
  fragment Rollup on StatusCheckRollup {
    state
    contexts(first: 100) {
      ...ContextPage
    }
  }
  fragment Protection on RefUpdateRule {
    requiredStatusCheckContexts
    requiredApprovingReviewCount
    requiresCodeOwnerReviews
    requiresConversationResolution
    requiresLinearHistory
    requiresSignatures
  }
  fragment Tip on Ref {
    target {
      __typename
      oid
      ... on Commit {
        statusCheckRollup {
          ...Rollup
        }
      }
    }
    refUpdateRule {
      ...Protection
    }
  }
`;

export const FRAGMENTS: ReadonlyMap<string, string> = new Map(
  [COMMON, ISSUES, PULLS, BRANCHES]
    .flatMap((group) => group.trim().split(/\s+(?=fragment )/))
    .map((fragment) => [fragment.split(" ", 2)[1] ?? "", fragment]),
);
