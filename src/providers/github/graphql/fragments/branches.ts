export const BRANCHES = /* GraphQL */ `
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
          databaseId
          workflowRun {
            databaseId
            event
            workflow {
              databaseId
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
    contexts(first: 100) {
      ...ContextPage
    }
  }
  fragment Protection on Ref {
    refUpdateRule {
      requiredStatusCheckContexts
      requiredApprovingReviewCount
      requiresCodeOwnerReviews
      requiresConversationResolution
      requiresLinearHistory
      requiresSignatures
      viewerCanPush
    }
    branchProtectionRule {
      requiresStatusChecks
      requiredStatusCheckContexts
      requiresApprovingReviews
      requiredApprovingReviewCount
      requiresCodeOwnerReviews
      requireLastPushApproval
      requiresConversationResolution
      requiresLinearHistory
      requiresCommitSignatures
      requiresDeployments
      lockBranch
      isAdminEnforced
    }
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
  }
  fragment BranchPage on RefConnection {
    nodes {
      name
    }
    pageInfo {
      ...Cursor
    }
  }
  fragment LandedPull on PullRequest {
    ...Merge
    number
    url
    body
    headRefOid
    isMergeQueueEnabled
    author {
      ...Actor
    }
    mergedBy {
      ...Actor
    }
    commits(last: 100) {
      nodes {
        commit {
          message
          authoredDate
        }
      }
    }
  }
  fragment Landed on Commit {
    oid
    statusCheckRollup {
      ...Rollup
    }
    associatedPullRequests(last: 5) {
      nodes {
        ...LandedPull
      }
    }
  }
  fragment Target on Repository {
    target: ref(qualifiedName: $target) {
      ...Tip
      ...Protection
    }
  }
`;
