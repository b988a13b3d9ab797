export const PULLS = /* GraphQL */ `
  fragment ReviewPage on PullRequestReviewConnection {
    nodes {
      ...CommentFields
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
      ...CommentFields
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
      ... on ReviewRequestedEvent {
        requestedReviewer {
          __typename
          ... on Bot {
            login
          }
        }
      }
    }
    pageInfo {
      ...Cursor
    }
  }
  fragment Pull on PullRequest {
    id
    number
    title
    body
    url
    createdAt
    author {
      ...Actor
    }
    isDraft
    headRefOid
    ...Merge
    mergeable
    mergeStateStatus
    viewerCanMergeAsAdmin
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
    timelineItems(
      first: 20
      itemTypes: [UNLABELED_EVENT, REVIEW_REQUESTED_EVENT, CONVERT_TO_DRAFT_EVENT, READY_FOR_REVIEW_EVENT]
    ) {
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
