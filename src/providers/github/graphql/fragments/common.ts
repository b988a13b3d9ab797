export const COMMON = /* GraphQL */ `
  fragment Actor on Actor {
    __typename
    login
  }
  fragment CommentFields on Comment {
    id
    body
    createdAt
    lastEditedAt
    author {
      ...Actor
    }
    editor {
      ...Actor
    }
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
      ...CommentFields
    }
    pageInfo {
      ...Cursor
    }
  }
`;
