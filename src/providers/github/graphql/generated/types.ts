/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
export type CheckConclusionState =
  | 'ACTION_REQUIRED'
  | 'CANCELLED'
  | 'FAILURE'
  | 'NEUTRAL'
  | 'SKIPPED'
  | 'STALE'
  | 'STARTUP_FAILURE'
  | 'SUCCESS'
  | 'TIMED_OUT';

export type CheckStatusState =
  | 'COMPLETED'
  | 'IN_PROGRESS'
  | 'PENDING'
  | 'QUEUED'
  | 'REQUESTED'
  | 'WAITING';

export type CopilotCodeReviewRequestReason =
  | 'ACTOR_INELIGIBLE'
  | 'APP_NOT_INSTALLED'
  | 'LICENSED_ORGANIZATION_UNAVAILABLE'
  | 'NO_QUOTA_REMAINING'
  | 'REPOSITORY_INELIGIBLE'
  | 'REQUEST_CONFLICT';

export type IssueState =
  | 'CLOSED'
  | 'OPEN';

export type IssueStateReason =
  | 'COMPLETED'
  | 'DUPLICATE'
  | 'NOT_PLANNED'
  | 'REOPENED';

export type MergeStateStatus =
  | 'BEHIND'
  | 'BLOCKED'
  | 'CLEAN'
  | 'DIRTY'
  | 'DRAFT'
  | 'HAS_HOOKS'
  | 'UNKNOWN'
  | 'UNSTABLE';

export type MergeableState =
  | 'CONFLICTING'
  | 'MERGEABLE'
  | 'UNKNOWN';

export type PullRequestReviewCommentState =
  | 'PENDING'
  | 'SUBMITTED';

export type PullRequestReviewDecision =
  | 'APPROVED'
  | 'CHANGES_REQUESTED'
  | 'REVIEW_REQUIRED';

export type PullRequestReviewState =
  | 'APPROVED'
  | 'CHANGES_REQUESTED'
  | 'COMMENTED'
  | 'DISMISSED'
  | 'PENDING';

export type RepositoryPermission =
  | 'ADMIN'
  | 'MAINTAIN'
  | 'MODERATE'
  | 'READ'
  | 'TRIAGE'
  | 'TRIAGE_PLUS'
  | 'WRITE';

export type StatusState =
  | 'ERROR'
  | 'EXPECTED'
  | 'FAILURE'
  | 'PENDING'
  | 'SUCCESS';

export type ContextPageFragment = { nodes: Array<
    | (
      { databaseId: number | null, name: string, status: CheckStatusState, conclusion: CheckConclusionState | null, detailsUrl: string | null, checkSuite: { databaseId: number | null, workflowRun: { databaseId: number | null, event: string, workflow: { databaseId: number | null, name: string } } | null } }
      & { __typename: 'CheckRun' }
    )
    | (
      { id: string, context: string, state: StatusState, targetUrl: string | null }
      & { __typename: 'StatusContext' }
    )
   | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type RollupFragment = { contexts: { nodes: Array<
      | (
        { databaseId: number | null, name: string, status: CheckStatusState, conclusion: CheckConclusionState | null, detailsUrl: string | null, checkSuite: { databaseId: number | null, workflowRun: { databaseId: number | null, event: string, workflow: { databaseId: number | null, name: string } } | null } }
        & { __typename: 'CheckRun' }
      )
      | (
        { id: string, context: string, state: StatusState, targetUrl: string | null }
        & { __typename: 'StatusContext' }
      )
     | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type ProtectionFragment = { refUpdateRule: { requiredStatusCheckContexts: Array<string | null> | null, requiredApprovingReviewCount: number | null, requiresCodeOwnerReviews: boolean, requiresConversationResolution: boolean, requiresLinearHistory: boolean, requiresSignatures: boolean, viewerCanPush: boolean } | null, branchProtectionRule: { requiresStatusChecks: boolean, requiredStatusCheckContexts: Array<string | null> | null, requiresApprovingReviews: boolean, requiredApprovingReviewCount: number | null, requiresCodeOwnerReviews: boolean, requireLastPushApproval: boolean, requiresConversationResolution: boolean, requiresLinearHistory: boolean, requiresCommitSignatures: boolean, requiresDeployments: boolean, lockBranch: boolean, isAdminEnforced: boolean } | null };

export type TipFragment = { target:
    | (
      { oid: string }
      & { __typename: 'Blob' | 'Tag' | 'Tree' }
    )
    | (
      { oid: string, statusCheckRollup: { contexts: { nodes: Array<
            | (
              { databaseId: number | null, name: string, status: CheckStatusState, conclusion: CheckConclusionState | null, detailsUrl: string | null, checkSuite: { databaseId: number | null, workflowRun: { databaseId: number | null, event: string, workflow: { databaseId: number | null, name: string } } | null } }
              & { __typename: 'CheckRun' }
            )
            | (
              { id: string, context: string, state: StatusState, targetUrl: string | null }
              & { __typename: 'StatusContext' }
            )
           | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null }
      & { __typename: 'Commit' }
    )
   | null };

export type BranchPageFragment = { nodes: Array<{ name: string } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type LandedPullFragment = { number: number, url: string, body: string, headRefOid: string, isMergeQueueEnabled: boolean, closed: boolean, mergedAt: string | null, baseRefName: string, headRefName: string, isCrossRepository: boolean, author: (
    { login: string }
    & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
  ) | null, mergedBy: (
    { login: string }
    & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
  ) | null, commits: { nodes: Array<{ commit: { message: string, authoredDate: string } } | null> | null }, mergeCommit: { oid: string } | null };

export type LandedFragment = { oid: string, statusCheckRollup: { contexts: { nodes: Array<
        | (
          { databaseId: number | null, name: string, status: CheckStatusState, conclusion: CheckConclusionState | null, detailsUrl: string | null, checkSuite: { databaseId: number | null, workflowRun: { databaseId: number | null, event: string, workflow: { databaseId: number | null, name: string } } | null } }
          & { __typename: 'CheckRun' }
        )
        | (
          { id: string, context: string, state: StatusState, targetUrl: string | null }
          & { __typename: 'StatusContext' }
        )
       | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null, associatedPullRequests: { nodes: Array<{ number: number, url: string, body: string, headRefOid: string, isMergeQueueEnabled: boolean, closed: boolean, mergedAt: string | null, baseRefName: string, headRefName: string, isCrossRepository: boolean, author: (
        { login: string }
        & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
      ) | null, mergedBy: (
        { login: string }
        & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
      ) | null, commits: { nodes: Array<{ commit: { message: string, authoredDate: string } } | null> | null }, mergeCommit: { oid: string } | null } | null> | null } | null };

export type TargetFragment = { target: { target:
      | (
        { oid: string }
        & { __typename: 'Blob' | 'Tag' | 'Tree' }
      )
      | (
        { oid: string, statusCheckRollup: { contexts: { nodes: Array<
              | (
                { databaseId: number | null, name: string, status: CheckStatusState, conclusion: CheckConclusionState | null, detailsUrl: string | null, checkSuite: { databaseId: number | null, workflowRun: { databaseId: number | null, event: string, workflow: { databaseId: number | null, name: string } } | null } }
                & { __typename: 'CheckRun' }
              )
              | (
                { id: string, context: string, state: StatusState, targetUrl: string | null }
                & { __typename: 'StatusContext' }
              )
             | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null }
        & { __typename: 'Commit' }
      )
     | null, refUpdateRule: { requiredStatusCheckContexts: Array<string | null> | null, requiredApprovingReviewCount: number | null, requiresCodeOwnerReviews: boolean, requiresConversationResolution: boolean, requiresLinearHistory: boolean, requiresSignatures: boolean, viewerCanPush: boolean } | null, branchProtectionRule: { requiresStatusChecks: boolean, requiredStatusCheckContexts: Array<string | null> | null, requiresApprovingReviews: boolean, requiredApprovingReviewCount: number | null, requiresCodeOwnerReviews: boolean, requireLastPushApproval: boolean, requiresConversationResolution: boolean, requiresLinearHistory: boolean, requiresCommitSignatures: boolean, requiresDeployments: boolean, lockBranch: boolean, isAdminEnforced: boolean } | null } | null };

export type ActorFragment = (
  { login: string }
  & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
);

export type CommentFieldsFragment = { id: string, body: string, createdAt: string, lastEditedAt: string | null, author: (
    { login: string }
    & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
  ) | null, editor: (
    { login: string }
    & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
  ) | null };

export type CursorFragment = { hasNextPage: boolean, endCursor: string | null };

export type LabelPageFragment = { nodes: Array<{ name: string } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type CommentPageFragment = { nodes: Array<{ id: string, body: string, createdAt: string, lastEditedAt: string | null, author: (
      { login: string }
      & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
    ) | null, editor: (
      { login: string }
      & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
    ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type LinkFragment = { number: number, repository: { nameWithOwner: string } };

export type BlockerPageFragment = { nodes: Array<{ number: number, repository: { nameWithOwner: string } } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type BlockersFragment = { blockedBy?: { nodes: Array<{ number: number, repository: { nameWithOwner: string } } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type FamilyFragment = { subIssuesSummary?: { total: number }, parent?: { number: number, repository: { nameWithOwner: string } } | null };

export type ClosingPullFragment = { number: number, closed: boolean, headRefName: string, isCrossRepository: boolean, repository: { nameWithOwner: string }, author: (
    { login: string }
    & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
  ) | null };

export type ClosingPullPageFragment = { nodes: Array<{ number: number, closed: boolean, headRefName: string, isCrossRepository: boolean, repository: { nameWithOwner: string }, author: (
      { login: string }
      & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
    ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type ReferrerFragment = { body: string, stateReason: IssueStateReason | null, number: number, author: (
    { login: string }
    & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
  ) | null, labels: { nodes: Array<{ name: string } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, repository: { nameWithOwner: string } };

export type SummaryFragment = { id: string, number: number, title: string, body: string, url: string, closed: boolean, stateReason: IssueStateReason | null, author: (
    { login: string }
    & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
  ) | null, labels: { nodes: Array<{ name: string } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, assignees: { nodes: Array<{ login: string } | null> | null }, closedByPullRequestsReferences: { nodes: Array<{ number: number, closed: boolean, headRefName: string, isCrossRepository: boolean, repository: { nameWithOwner: string }, author: (
        { login: string }
        & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
      ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, discussion: { totalCount: number, nodes: Array<{ author: (
        { login: string }
        & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
      ) | null } | null> | null }, blockedBy?: { nodes: Array<{ number: number, repository: { nameWithOwner: string } } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } }, subIssuesSummary?: { total: number }, parent?: { number: number, repository: { nameWithOwner: string } } | null };

export type IssuePageFragment = { nodes: Array<{ id: string, number: number, title: string, body: string, url: string, closed: boolean, stateReason: IssueStateReason | null, author: (
      { login: string }
      & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
    ) | null, labels: { nodes: Array<{ name: string } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, assignees: { nodes: Array<{ login: string } | null> | null }, closedByPullRequestsReferences: { nodes: Array<{ number: number, closed: boolean, headRefName: string, isCrossRepository: boolean, repository: { nameWithOwner: string }, author: (
          { login: string }
          & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
        ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, discussion: { totalCount: number, nodes: Array<{ author: (
          { login: string }
          & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
        ) | null } | null> | null }, blockedBy?: { nodes: Array<{ number: number, repository: { nameWithOwner: string } } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } }, subIssuesSummary?: { total: number }, parent?: { number: number, repository: { nameWithOwner: string } } | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type IssueEventPageFragment = { nodes: Array<
    | { __typename: 'AddedToProjectEvent' | 'AddedToProjectV2Event' | 'AssignedEvent' | 'BlockedByAddedEvent' | 'BlockedByRemovedEvent' | 'BlockingAddedEvent' | 'BlockingRemovedEvent' | 'ClosedEvent' | 'CommentDeletedEvent' | 'ConnectedEvent' | 'ConvertedFromDraftEvent' | 'ConvertedNoteToIssueEvent' | 'ConvertedToDiscussionEvent' | 'DemilestonedEvent' | 'DisconnectedEvent' | 'IssueComment' | 'IssueCommentPinnedEvent' | 'IssueCommentUnpinnedEvent' | 'IssueFieldAddedEvent' | 'IssueFieldChangedEvent' }
    | { __typename: 'IssueFieldRemovedEvent' | 'IssueTypeAddedEvent' | 'IssueTypeChangedEvent' | 'IssueTypeRemovedEvent' | 'LockedEvent' | 'MarkedAsDuplicateEvent' | 'MentionedEvent' | 'MilestonedEvent' | 'MovedColumnsInProjectEvent' | 'ParentIssueAddedEvent' | 'ParentIssueRemovedEvent' | 'PinnedEvent' | 'ProjectV2ItemStatusChangedEvent' | 'ReferencedEvent' | 'RemovedFromProjectEvent' | 'RemovedFromProjectV2Event' | 'SubIssueAddedEvent' | 'SubIssueRemovedEvent' | 'SubscribedEvent' | 'TransferredEvent' }
    | { __typename: 'UnassignedEvent' | 'UnlockedEvent' | 'UnmarkedAsDuplicateEvent' | 'UnpinnedEvent' | 'UnsubscribedEvent' | 'UserBlockedEvent' }
    | (
      { source:
        | (
          { body: string, stateReason: IssueStateReason | null, number: number, author: (
            { login: string }
            & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
          ) | null, labels: { nodes: Array<{ name: string } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, repository: { nameWithOwner: string } }
          & { __typename: 'Issue' }
        )
        | (
          { body: string, number: number, closed: boolean, headRefName: string, isCrossRepository: boolean, repository: { nameWithOwner: string }, author: (
            { login: string }
            & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
          ) | null }
          & { __typename: 'PullRequest' }
        )
       }
      & { __typename: 'CrossReferencedEvent' }
    )
    | (
      { createdAt: string, actor: (
        { login: string }
        & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
      ) | null, label: { name: string } }
      & { __typename: 'LabeledEvent' | 'UnlabeledEvent' }
    )
    | (
      { createdAt: string, actor: (
        { login: string }
        & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
      ) | null }
      & { __typename: 'RenamedTitleEvent' | 'ReopenedEvent' }
    )
   | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type EditPageFragment = { nodes: Array<{ editedAt: string, editor: (
      { login: string }
      & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
    ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type HistoryFragment = { lastEditedAt: string | null, editor: (
    { login: string }
    & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
  ) | null, userContentEdits: { nodes: Array<{ editedAt: string, editor: (
        { login: string }
        & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
      ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, comments: { nodes: Array<{ id: string, body: string, createdAt: string, lastEditedAt: string | null, author: (
        { login: string }
        & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
      ) | null, editor: (
        { login: string }
        & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
      ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } }, timelineItems: { nodes: Array<
      | { __typename: 'AddedToProjectEvent' | 'AddedToProjectV2Event' | 'AssignedEvent' | 'BlockedByAddedEvent' | 'BlockedByRemovedEvent' | 'BlockingAddedEvent' | 'BlockingRemovedEvent' | 'ClosedEvent' | 'CommentDeletedEvent' | 'ConnectedEvent' | 'ConvertedFromDraftEvent' | 'ConvertedNoteToIssueEvent' | 'ConvertedToDiscussionEvent' | 'DemilestonedEvent' | 'DisconnectedEvent' | 'IssueComment' | 'IssueCommentPinnedEvent' | 'IssueCommentUnpinnedEvent' | 'IssueFieldAddedEvent' | 'IssueFieldChangedEvent' }
      | { __typename: 'IssueFieldRemovedEvent' | 'IssueTypeAddedEvent' | 'IssueTypeChangedEvent' | 'IssueTypeRemovedEvent' | 'LockedEvent' | 'MarkedAsDuplicateEvent' | 'MentionedEvent' | 'MilestonedEvent' | 'MovedColumnsInProjectEvent' | 'ParentIssueAddedEvent' | 'ParentIssueRemovedEvent' | 'PinnedEvent' | 'ProjectV2ItemStatusChangedEvent' | 'ReferencedEvent' | 'RemovedFromProjectEvent' | 'RemovedFromProjectV2Event' | 'SubIssueAddedEvent' | 'SubIssueRemovedEvent' | 'SubscribedEvent' | 'TransferredEvent' }
      | { __typename: 'UnassignedEvent' | 'UnlockedEvent' | 'UnmarkedAsDuplicateEvent' | 'UnpinnedEvent' | 'UnsubscribedEvent' | 'UserBlockedEvent' }
      | (
        { source:
          | (
            { body: string, stateReason: IssueStateReason | null, number: number, author: (
              { login: string }
              & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
            ) | null, labels: { nodes: Array<{ name: string } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, repository: { nameWithOwner: string } }
            & { __typename: 'Issue' }
          )
          | (
            { body: string, number: number, closed: boolean, headRefName: string, isCrossRepository: boolean, repository: { nameWithOwner: string }, author: (
              { login: string }
              & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
            ) | null }
            & { __typename: 'PullRequest' }
          )
         }
        & { __typename: 'CrossReferencedEvent' }
      )
      | (
        { createdAt: string, actor: (
          { login: string }
          & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
        ) | null, label: { name: string } }
        & { __typename: 'LabeledEvent' | 'UnlabeledEvent' }
      )
      | (
        { createdAt: string, actor: (
          { login: string }
          & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
        ) | null }
        & { __typename: 'RenamedTitleEvent' | 'ReopenedEvent' }
      )
     | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

type Linked_Issue_Fragment = (
  { id: string, number: number, title: string, body: string, url: string, closed: boolean, stateReason: IssueStateReason | null, lastEditedAt: string | null, author: (
    { login: string }
    & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
  ) | null, labels: { nodes: Array<{ name: string } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, assignees: { nodes: Array<{ login: string } | null> | null }, closedByPullRequestsReferences: { nodes: Array<{ number: number, closed: boolean, headRefName: string, isCrossRepository: boolean, repository: { nameWithOwner: string }, author: (
        { login: string }
        & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
      ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, discussion: { totalCount: number, nodes: Array<{ author: (
        { login: string }
        & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
      ) | null } | null> | null }, editor: (
    { login: string }
    & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
  ) | null, userContentEdits: { nodes: Array<{ editedAt: string, editor: (
        { login: string }
        & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
      ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, comments: { nodes: Array<{ id: string, body: string, createdAt: string, lastEditedAt: string | null, author: (
        { login: string }
        & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
      ) | null, editor: (
        { login: string }
        & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
      ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } }, timelineItems: { nodes: Array<
      | { __typename: 'AddedToProjectEvent' | 'AddedToProjectV2Event' | 'AssignedEvent' | 'BlockedByAddedEvent' | 'BlockedByRemovedEvent' | 'BlockingAddedEvent' | 'BlockingRemovedEvent' | 'ClosedEvent' | 'CommentDeletedEvent' | 'ConnectedEvent' | 'ConvertedFromDraftEvent' | 'ConvertedNoteToIssueEvent' | 'ConvertedToDiscussionEvent' | 'DemilestonedEvent' | 'DisconnectedEvent' | 'IssueComment' | 'IssueCommentPinnedEvent' | 'IssueCommentUnpinnedEvent' | 'IssueFieldAddedEvent' | 'IssueFieldChangedEvent' }
      | { __typename: 'IssueFieldRemovedEvent' | 'IssueTypeAddedEvent' | 'IssueTypeChangedEvent' | 'IssueTypeRemovedEvent' | 'LockedEvent' | 'MarkedAsDuplicateEvent' | 'MentionedEvent' | 'MilestonedEvent' | 'MovedColumnsInProjectEvent' | 'ParentIssueAddedEvent' | 'ParentIssueRemovedEvent' | 'PinnedEvent' | 'ProjectV2ItemStatusChangedEvent' | 'ReferencedEvent' | 'RemovedFromProjectEvent' | 'RemovedFromProjectV2Event' | 'SubIssueAddedEvent' | 'SubIssueRemovedEvent' | 'SubscribedEvent' | 'TransferredEvent' }
      | { __typename: 'UnassignedEvent' | 'UnlockedEvent' | 'UnmarkedAsDuplicateEvent' | 'UnpinnedEvent' | 'UnsubscribedEvent' | 'UserBlockedEvent' }
      | (
        { source:
          | (
            { body: string, stateReason: IssueStateReason | null, number: number, author: (
              { login: string }
              & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
            ) | null, labels: { nodes: Array<{ name: string } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, repository: { nameWithOwner: string } }
            & { __typename: 'Issue' }
          )
          | (
            { body: string, number: number, closed: boolean, headRefName: string, isCrossRepository: boolean, repository: { nameWithOwner: string }, author: (
              { login: string }
              & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
            ) | null }
            & { __typename: 'PullRequest' }
          )
         }
        & { __typename: 'CrossReferencedEvent' }
      )
      | (
        { createdAt: string, actor: (
          { login: string }
          & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
        ) | null, label: { name: string } }
        & { __typename: 'LabeledEvent' | 'UnlabeledEvent' }
      )
      | (
        { createdAt: string, actor: (
          { login: string }
          & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
        ) | null }
        & { __typename: 'RenamedTitleEvent' | 'ReopenedEvent' }
      )
     | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } }, blockedBy?: { nodes: Array<{ number: number, repository: { nameWithOwner: string } } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } }, subIssuesSummary?: { total: number }, parent?: { number: number, repository: { nameWithOwner: string } } | null }
  & { __typename: 'Issue' }
);

type Linked_PullRequest_Fragment = (
  { title: string, body: string, closed: boolean, mergedAt: string | null, author: (
    { login: string }
    & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
  ) | null, latestComments: { nodes: Array<{ id: string, body: string, createdAt: string, lastEditedAt: string | null, author: (
        { login: string }
        & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
      ) | null, editor: (
        { login: string }
        & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
      ) | null } | null> | null } }
  & { __typename: 'PullRequest' }
);

export type LinkedFragment =
  | Linked_Issue_Fragment
  | Linked_PullRequest_Fragment
;

export type HeadFragment = { headRefName: string, isCrossRepository: boolean };

export type MergeFragment = { closed: boolean, mergedAt: string | null, baseRefName: string, headRefName: string, isCrossRepository: boolean, mergeCommit: { oid: string } | null };

export type MergesFragment = { nodes: Array<{ closed: boolean, mergedAt: string | null, baseRefName: string, headRefName: string, isCrossRepository: boolean, mergeCommit: { oid: string } | null } | null> | null };

type DependencyState_Issue_Fragment = (
  { closed: boolean, stateReason: IssueStateReason | null }
  & { __typename: 'Issue' }
);

type DependencyState_PullRequest_Fragment = (
  { closed: boolean, mergedAt: string | null, baseRefName: string, headRefName: string, isCrossRepository: boolean, mergeCommit: { oid: string } | null }
  & { __typename: 'PullRequest' }
);

export type DependencyStateFragment =
  | DependencyState_Issue_Fragment
  | DependencyState_PullRequest_Fragment
;

export type ReviewPageFragment = { nodes: Array<{ state: PullRequestReviewState, submittedAt: string | null, id: string, body: string, createdAt: string, lastEditedAt: string | null, commit: { oid: string } | null, author: (
      { login: string }
      & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
    ) | null, editor: (
      { login: string }
      & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
    ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type ReplyPageFragment = { nodes: Array<{ state: PullRequestReviewCommentState, id: string, body: string, createdAt: string, lastEditedAt: string | null, pullRequestReview: { id: string } | null, author: (
      { login: string }
      & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
    ) | null, editor: (
      { login: string }
      & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
    ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type ThreadPageFragment = { nodes: Array<{ id: string, isResolved: boolean, path: string, line: number | null, originalLine: number | null, comments: { nodes: Array<{ state: PullRequestReviewCommentState, id: string, body: string, createdAt: string, lastEditedAt: string | null, pullRequestReview: { id: string } | null, author: (
          { login: string }
          & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
        ) | null, editor: (
          { login: string }
          & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
        ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type PullEventPageFragment = { nodes: Array<
    | { __typename: 'AddedToMergeQueueEvent' | 'AddedToProjectEvent' | 'AddedToProjectV2Event' | 'AddedToStackEvent' | 'AssignedEvent' | 'AutoMergeDisabledEvent' | 'AutoMergeEnabledEvent' | 'AutoRebaseEnabledEvent' | 'AutoSquashEnabledEvent' | 'AutomaticBaseChangeFailedEvent' | 'AutomaticBaseChangeSucceededEvent' | 'BaseRefChangedEvent' | 'BaseRefDeletedEvent' | 'BaseRefForcePushedEvent' | 'BlockedByAddedEvent' | 'BlockedByRemovedEvent' | 'BlockingAddedEvent' | 'BlockingRemovedEvent' | 'ClosedEvent' | 'CommentDeletedEvent' }
    | { __typename: 'ConnectedEvent' | 'ConvertToDraftEvent' | 'ConvertedFromDraftEvent' | 'ConvertedNoteToIssueEvent' | 'ConvertedToDiscussionEvent' | 'CrossReferencedEvent' | 'DemilestonedEvent' | 'DeployedEvent' | 'DeploymentEnvironmentChangedEvent' | 'DisconnectedEvent' | 'HeadRefDeletedEvent' | 'HeadRefForcePushedEvent' | 'HeadRefRestoredEvent' | 'IssueComment' | 'IssueCommentPinnedEvent' | 'IssueCommentUnpinnedEvent' | 'IssueFieldAddedEvent' | 'IssueFieldChangedEvent' | 'IssueFieldRemovedEvent' | 'IssueTypeAddedEvent' }
    | { __typename: 'IssueTypeChangedEvent' | 'IssueTypeRemovedEvent' | 'LabeledEvent' | 'LockedEvent' | 'MarkedAsDuplicateEvent' | 'MentionedEvent' | 'MergedEvent' | 'MilestonedEvent' | 'MovedColumnsInProjectEvent' | 'ParentIssueAddedEvent' | 'ParentIssueRemovedEvent' | 'PinnedEvent' | 'ProjectV2ItemStatusChangedEvent' | 'PullRequestCommit' | 'PullRequestCommitCommentThread' | 'PullRequestReview' | 'PullRequestReviewThread' | 'PullRequestRevisionMarker' | 'ReferencedEvent' | 'RemovedFromMergeQueueEvent' }
    | { __typename: 'RemovedFromProjectEvent' | 'RemovedFromProjectV2Event' | 'RemovedFromStackEvent' | 'RenamedTitleEvent' | 'ReopenedEvent' | 'ReviewDismissedEvent' | 'ReviewRequestRemovedEvent' | 'SubIssueAddedEvent' | 'SubIssueRemovedEvent' | 'SubscribedEvent' | 'TransferredEvent' | 'UnassignedEvent' | 'UnlockedEvent' | 'UnmarkedAsDuplicateEvent' | 'UnpinnedEvent' | 'UnsubscribedEvent' | 'UserBlockedEvent' }
    | (
      { createdAt: string }
      & { __typename: 'ReadyForReviewEvent' }
    )
    | (
      { requestedReviewer:
        | (
          { login: string }
          & { __typename: 'Bot' }
        )
        | { __typename: 'EnterpriseTeam' | 'Mannequin' | 'Team' | 'User' }
       | null }
      & { __typename: 'ReviewRequestedEvent' }
    )
    | (
      { createdAt: string, label: { name: string } }
      & { __typename: 'UnlabeledEvent' }
    )
   | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type PullFragment = { id: string, number: number, title: string, body: string, url: string, createdAt: string, isDraft: boolean, headRefOid: string, mergeable: MergeableState, mergeStateStatus: MergeStateStatus, viewerCanMergeAsAdmin: boolean, reviewDecision: PullRequestReviewDecision | null, isMergeQueueEnabled: boolean, isInMergeQueue: boolean, closed: boolean, mergedAt: string | null, baseRefName: string, headRefName: string, isCrossRepository: boolean, author: (
    { login: string }
    & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
  ) | null, labels: { nodes: Array<{ name: string } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, comments: { nodes: Array<{ id: string, body: string, createdAt: string, lastEditedAt: string | null, author: (
        { login: string }
        & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
      ) | null, editor: (
        { login: string }
        & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
      ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } }, reviews: { nodes: Array<{ state: PullRequestReviewState, submittedAt: string | null, id: string, body: string, createdAt: string, lastEditedAt: string | null, commit: { oid: string } | null, author: (
        { login: string }
        & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
      ) | null, editor: (
        { login: string }
        & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
      ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, reviewThreads: { nodes: Array<{ id: string, isResolved: boolean, path: string, line: number | null, originalLine: number | null, comments: { nodes: Array<{ state: PullRequestReviewCommentState, id: string, body: string, createdAt: string, lastEditedAt: string | null, pullRequestReview: { id: string } | null, author: (
            { login: string }
            & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
          ) | null, editor: (
            { login: string }
            & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
          ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } }, timelineItems: { nodes: Array<
      | { __typename: 'AddedToMergeQueueEvent' | 'AddedToProjectEvent' | 'AddedToProjectV2Event' | 'AddedToStackEvent' | 'AssignedEvent' | 'AutoMergeDisabledEvent' | 'AutoMergeEnabledEvent' | 'AutoRebaseEnabledEvent' | 'AutoSquashEnabledEvent' | 'AutomaticBaseChangeFailedEvent' | 'AutomaticBaseChangeSucceededEvent' | 'BaseRefChangedEvent' | 'BaseRefDeletedEvent' | 'BaseRefForcePushedEvent' | 'BlockedByAddedEvent' | 'BlockedByRemovedEvent' | 'BlockingAddedEvent' | 'BlockingRemovedEvent' | 'ClosedEvent' | 'CommentDeletedEvent' }
      | { __typename: 'ConnectedEvent' | 'ConvertToDraftEvent' | 'ConvertedFromDraftEvent' | 'ConvertedNoteToIssueEvent' | 'ConvertedToDiscussionEvent' | 'CrossReferencedEvent' | 'DemilestonedEvent' | 'DeployedEvent' | 'DeploymentEnvironmentChangedEvent' | 'DisconnectedEvent' | 'HeadRefDeletedEvent' | 'HeadRefForcePushedEvent' | 'HeadRefRestoredEvent' | 'IssueComment' | 'IssueCommentPinnedEvent' | 'IssueCommentUnpinnedEvent' | 'IssueFieldAddedEvent' | 'IssueFieldChangedEvent' | 'IssueFieldRemovedEvent' | 'IssueTypeAddedEvent' }
      | { __typename: 'IssueTypeChangedEvent' | 'IssueTypeRemovedEvent' | 'LabeledEvent' | 'LockedEvent' | 'MarkedAsDuplicateEvent' | 'MentionedEvent' | 'MergedEvent' | 'MilestonedEvent' | 'MovedColumnsInProjectEvent' | 'ParentIssueAddedEvent' | 'ParentIssueRemovedEvent' | 'PinnedEvent' | 'ProjectV2ItemStatusChangedEvent' | 'PullRequestCommit' | 'PullRequestCommitCommentThread' | 'PullRequestReview' | 'PullRequestReviewThread' | 'PullRequestRevisionMarker' | 'ReferencedEvent' | 'RemovedFromMergeQueueEvent' }
      | { __typename: 'RemovedFromProjectEvent' | 'RemovedFromProjectV2Event' | 'RemovedFromStackEvent' | 'RenamedTitleEvent' | 'ReopenedEvent' | 'ReviewDismissedEvent' | 'ReviewRequestRemovedEvent' | 'SubIssueAddedEvent' | 'SubIssueRemovedEvent' | 'SubscribedEvent' | 'TransferredEvent' | 'UnassignedEvent' | 'UnlockedEvent' | 'UnmarkedAsDuplicateEvent' | 'UnpinnedEvent' | 'UnsubscribedEvent' | 'UserBlockedEvent' }
      | (
        { createdAt: string }
        & { __typename: 'ReadyForReviewEvent' }
      )
      | (
        { requestedReviewer:
          | (
            { login: string }
            & { __typename: 'Bot' }
          )
          | { __typename: 'EnterpriseTeam' | 'Mannequin' | 'Team' | 'User' }
         | null }
        & { __typename: 'ReviewRequestedEvent' }
      )
      | (
        { createdAt: string, label: { name: string } }
        & { __typename: 'UnlabeledEvent' }
      )
     | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } }, mergeCommit: { oid: string } | null };

export type PullPageFragment = { nodes: Array<{ id: string, number: number, title: string, body: string, url: string, createdAt: string, isDraft: boolean, headRefOid: string, mergeable: MergeableState, mergeStateStatus: MergeStateStatus, viewerCanMergeAsAdmin: boolean, reviewDecision: PullRequestReviewDecision | null, isMergeQueueEnabled: boolean, isInMergeQueue: boolean, closed: boolean, mergedAt: string | null, baseRefName: string, headRefName: string, isCrossRepository: boolean, author: (
      { login: string }
      & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
    ) | null, labels: { nodes: Array<{ name: string } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, comments: { nodes: Array<{ id: string, body: string, createdAt: string, lastEditedAt: string | null, author: (
          { login: string }
          & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
        ) | null, editor: (
          { login: string }
          & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
        ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } }, reviews: { nodes: Array<{ state: PullRequestReviewState, submittedAt: string | null, id: string, body: string, createdAt: string, lastEditedAt: string | null, commit: { oid: string } | null, author: (
          { login: string }
          & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
        ) | null, editor: (
          { login: string }
          & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
        ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, reviewThreads: { nodes: Array<{ id: string, isResolved: boolean, path: string, line: number | null, originalLine: number | null, comments: { nodes: Array<{ state: PullRequestReviewCommentState, id: string, body: string, createdAt: string, lastEditedAt: string | null, pullRequestReview: { id: string } | null, author: (
              { login: string }
              & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
            ) | null, editor: (
              { login: string }
              & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
            ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } }, timelineItems: { nodes: Array<
        | { __typename: 'AddedToMergeQueueEvent' | 'AddedToProjectEvent' | 'AddedToProjectV2Event' | 'AddedToStackEvent' | 'AssignedEvent' | 'AutoMergeDisabledEvent' | 'AutoMergeEnabledEvent' | 'AutoRebaseEnabledEvent' | 'AutoSquashEnabledEvent' | 'AutomaticBaseChangeFailedEvent' | 'AutomaticBaseChangeSucceededEvent' | 'BaseRefChangedEvent' | 'BaseRefDeletedEvent' | 'BaseRefForcePushedEvent' | 'BlockedByAddedEvent' | 'BlockedByRemovedEvent' | 'BlockingAddedEvent' | 'BlockingRemovedEvent' | 'ClosedEvent' | 'CommentDeletedEvent' }
        | { __typename: 'ConnectedEvent' | 'ConvertToDraftEvent' | 'ConvertedFromDraftEvent' | 'ConvertedNoteToIssueEvent' | 'ConvertedToDiscussionEvent' | 'CrossReferencedEvent' | 'DemilestonedEvent' | 'DeployedEvent' | 'DeploymentEnvironmentChangedEvent' | 'DisconnectedEvent' | 'HeadRefDeletedEvent' | 'HeadRefForcePushedEvent' | 'HeadRefRestoredEvent' | 'IssueComment' | 'IssueCommentPinnedEvent' | 'IssueCommentUnpinnedEvent' | 'IssueFieldAddedEvent' | 'IssueFieldChangedEvent' | 'IssueFieldRemovedEvent' | 'IssueTypeAddedEvent' }
        | { __typename: 'IssueTypeChangedEvent' | 'IssueTypeRemovedEvent' | 'LabeledEvent' | 'LockedEvent' | 'MarkedAsDuplicateEvent' | 'MentionedEvent' | 'MergedEvent' | 'MilestonedEvent' | 'MovedColumnsInProjectEvent' | 'ParentIssueAddedEvent' | 'ParentIssueRemovedEvent' | 'PinnedEvent' | 'ProjectV2ItemStatusChangedEvent' | 'PullRequestCommit' | 'PullRequestCommitCommentThread' | 'PullRequestReview' | 'PullRequestReviewThread' | 'PullRequestRevisionMarker' | 'ReferencedEvent' | 'RemovedFromMergeQueueEvent' }
        | { __typename: 'RemovedFromProjectEvent' | 'RemovedFromProjectV2Event' | 'RemovedFromStackEvent' | 'RenamedTitleEvent' | 'ReopenedEvent' | 'ReviewDismissedEvent' | 'ReviewRequestRemovedEvent' | 'SubIssueAddedEvent' | 'SubIssueRemovedEvent' | 'SubscribedEvent' | 'TransferredEvent' | 'UnassignedEvent' | 'UnlockedEvent' | 'UnmarkedAsDuplicateEvent' | 'UnpinnedEvent' | 'UnsubscribedEvent' | 'UserBlockedEvent' }
        | (
          { createdAt: string }
          & { __typename: 'ReadyForReviewEvent' }
        )
        | (
          { requestedReviewer:
            | (
              { login: string }
              & { __typename: 'Bot' }
            )
            | { __typename: 'EnterpriseTeam' | 'Mannequin' | 'Team' | 'User' }
           | null }
          & { __typename: 'ReviewRequestedEvent' }
        )
        | (
          { createdAt: string, label: { name: string } }
          & { __typename: 'UnlabeledEvent' }
        )
       | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } }, mergeCommit: { oid: string } | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } };

export type FactsQueryVariables = Exact<{
  owner: string;
  repo: string;
}>;


export type FactsQuery = { viewer: { login: string }, issueType: { fields: Array<{ name: string }> | null } | null, repository: { id: string, name: string, nameWithOwner: string, url: string, isArchived: boolean, isFork: boolean, hasIssuesEnabled: boolean, viewerPermission: RepositoryPermission | null, squashMergeAllowed: boolean, mergeCommitAllowed: boolean, rebaseMergeAllowed: boolean, owner: { login: string }, defaultBranchRef: { name: string } | null } | null };

export type OverviewQueryVariables = Exact<{
  owner: string;
  repo: string;
  target: string;
  labels?: Array<string> | string | null | undefined;
}>;


export type OverviewQuery = { repository: { issues: { nodes: Array<{ id: string, number: number, title: string, body: string, url: string, closed: boolean, stateReason: IssueStateReason | null, author: (
          { login: string }
          & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
        ) | null, labels: { nodes: Array<{ name: string } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, assignees: { nodes: Array<{ login: string } | null> | null }, closedByPullRequestsReferences: { nodes: Array<{ number: number, closed: boolean, headRefName: string, isCrossRepository: boolean, repository: { nameWithOwner: string }, author: (
              { login: string }
              & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
            ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, discussion: { totalCount: number, nodes: Array<{ author: (
              { login: string }
              & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
            ) | null } | null> | null }, blockedBy?: { nodes: Array<{ number: number, repository: { nameWithOwner: string } } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } }, subIssuesSummary?: { total: number }, parent?: { number: number, repository: { nameWithOwner: string } } | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } }, finished: { nodes: Array<{ body: string, stateReason: IssueStateReason | null, number: number, author: (
          { login: string }
          & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
        ) | null, labels: { nodes: Array<{ name: string } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, repository: { nameWithOwner: string } } | null> | null }, refs: { nodes: Array<{ name: string } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, ended: { nodes: Array<{ headRefName: string, isCrossRepository: boolean } | null> | null }, target: { target:
        | (
          { oid: string }
          & { __typename: 'Blob' | 'Tag' | 'Tree' }
        )
        | (
          { oid: string, statusCheckRollup: { contexts: { nodes: Array<
                | (
                  { databaseId: number | null, name: string, status: CheckStatusState, conclusion: CheckConclusionState | null, detailsUrl: string | null, checkSuite: { databaseId: number | null, workflowRun: { databaseId: number | null, event: string, workflow: { databaseId: number | null, name: string } } | null } }
                  & { __typename: 'CheckRun' }
                )
                | (
                  { id: string, context: string, state: StatusState, targetUrl: string | null }
                  & { __typename: 'StatusContext' }
                )
               | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null }
          & { __typename: 'Commit' }
        )
       | null, refUpdateRule: { requiredStatusCheckContexts: Array<string | null> | null, requiredApprovingReviewCount: number | null, requiresCodeOwnerReviews: boolean, requiresConversationResolution: boolean, requiresLinearHistory: boolean, requiresSignatures: boolean, viewerCanPush: boolean } | null, branchProtectionRule: { requiresStatusChecks: boolean, requiredStatusCheckContexts: Array<string | null> | null, requiresApprovingReviews: boolean, requiredApprovingReviewCount: number | null, requiresCodeOwnerReviews: boolean, requireLastPushApproval: boolean, requiresConversationResolution: boolean, requiresLinearHistory: boolean, requiresCommitSignatures: boolean, requiresDeployments: boolean, lockBranch: boolean, isAdminEnforced: boolean } | null } | null } | null };

export type IssuesQueryVariables = Exact<{
  owner: string;
  repo: string;
  states?: Array<IssueState> | IssueState | null | undefined;
  labels?: Array<string> | string | null | undefined;
  after?: string | null | undefined;
}>;


export type IssuesQuery = { repository: { issues: { nodes: Array<{ id: string, number: number, title: string, body: string, url: string, closed: boolean, stateReason: IssueStateReason | null, author: (
          { login: string }
          & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
        ) | null, labels: { nodes: Array<{ name: string } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, assignees: { nodes: Array<{ login: string } | null> | null }, closedByPullRequestsReferences: { nodes: Array<{ number: number, closed: boolean, headRefName: string, isCrossRepository: boolean, repository: { nameWithOwner: string }, author: (
              { login: string }
              & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
            ) | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null, discussion: { totalCount: number, nodes: Array<{ author: (
              { login: string }
              & { __typename: 'Bot' | 'EnterpriseUserAccount' | 'Mannequin' | 'Organization' | 'User' }
            ) | null } | null> | null }, blockedBy?: { nodes: Array<{ number: number, repository: { nameWithOwner: string } } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } }, subIssuesSummary?: { total: number }, parent?: { number: number, repository: { nameWithOwner: string } } | null } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type MergesFromQueryVariables = Exact<{
  owner: string;
  repo: string;
  branch: string;
}>;


export type MergesFromQuery = { repository: { pullRequests: { nodes: Array<{ closed: boolean, mergedAt: string | null, baseRefName: string, headRefName: string, isCrossRepository: boolean, mergeCommit: { oid: string } | null } | null> | null } } | null };

export type LabelsQueryVariables = Exact<{
  owner: string;
  repo: string;
}>;


export type LabelsQuery = { repository: { labels: { nodes: Array<{ name: string } | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } | null } | null };

export type BranchProtectionQueryVariables = Exact<{
  owner: string;
  repo: string;
  ref: string;
}>;


export type BranchProtectionQuery = { repository: { ref: { refUpdateRule: { requiredStatusCheckContexts: Array<string | null> | null, requiredApprovingReviewCount: number | null, requiresCodeOwnerReviews: boolean, requiresConversationResolution: boolean, requiresLinearHistory: boolean, requiresSignatures: boolean, viewerCanPush: boolean } | null, branchProtectionRule: { requiresStatusChecks: boolean, requiredStatusCheckContexts: Array<string | null> | null, requiresApprovingReviews: boolean, requiredApprovingReviewCount: number | null, requiresCodeOwnerReviews: boolean, requireLastPushApproval: boolean, requiresConversationResolution: boolean, requiresLinearHistory: boolean, requiresCommitSignatures: boolean, requiresDeployments: boolean, lockBranch: boolean, isAdminEnforced: boolean } | null } | null } | null };

export type ChecksQueryVariables = Exact<{
  owner: string;
  repo: string;
  commit: string;
  after?: string | null | undefined;
}>;


export type ChecksQuery = { repository: { object:
      | { __typename: 'Blob' | 'Tag' | 'Tree' }
      | (
        { statusCheckRollup: { contexts: { nodes: Array<
              | (
                { databaseId: number | null, name: string, status: CheckStatusState, conclusion: CheckConclusionState | null, detailsUrl: string | null, checkSuite: { databaseId: number | null, workflowRun: { databaseId: number | null, event: string, workflow: { databaseId: number | null, name: string } } | null } }
                & { __typename: 'CheckRun' }
              )
              | (
                { id: string, context: string, state: StatusState, targetUrl: string | null }
                & { __typename: 'StatusContext' }
              )
             | null> | null, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null }
        & { __typename: 'Commit' }
      )
     | null } | null };

export type StatusTextQueryVariables = Exact<{
  id: string | number;
}>;


export type StatusTextQuery = { node:
    | { __typename: 'AddedToMergeQueueEvent' | 'AddedToProjectEvent' | 'AddedToProjectV2Event' | 'AddedToStackEvent' | 'App' | 'AssignedEvent' | 'AutoMergeDisabledEvent' | 'AutoMergeEnabledEvent' | 'AutoRebaseEnabledEvent' | 'AutoSquashEnabledEvent' | 'AutomaticBaseChangeFailedEvent' | 'AutomaticBaseChangeSucceededEvent' | 'BaseRefChangedEvent' | 'BaseRefDeletedEvent' | 'BaseRefForcePushedEvent' | 'Blob' | 'BlockedByAddedEvent' | 'BlockedByRemovedEvent' | 'BlockingAddedEvent' | 'BlockingRemovedEvent' }
    | { __typename: 'Bot' | 'BranchProtectionRule' | 'BypassForcePushAllowance' | 'BypassPullRequestAllowance' | 'CWE' | 'CheckRun' | 'CheckSuite' | 'ClosedEvent' | 'CodeOfConduct' | 'CommentDeletedEvent' | 'Commit' | 'CommitComment' | 'CommitCommentThread' | 'Comparison' | 'ConnectedEvent' | 'ConvertToDraftEvent' | 'ConvertedFromDraftEvent' | 'ConvertedNoteToIssueEvent' | 'ConvertedToDiscussionEvent' | 'CrossReferencedEvent' }
    | { __typename: 'DemilestonedEvent' | 'DependencyGraphManifest' | 'DeployKey' | 'DeployedEvent' | 'Deployment' | 'DeploymentEnvironmentChangedEvent' | 'DeploymentReview' | 'DeploymentStatus' | 'DisconnectedEvent' | 'Discussion' | 'DiscussionCategory' | 'DiscussionComment' | 'DiscussionPoll' | 'DiscussionPollOption' | 'DraftIssue' | 'Enterprise' | 'EnterpriseAdministratorInvitation' | 'EnterpriseIdentityProvider' | 'EnterpriseMemberInvitation' | 'EnterpriseRepositoryInfo' }
    | { __typename: 'EnterpriseServerInstallation' | 'EnterpriseServerUserAccount' | 'EnterpriseServerUserAccountEmail' | 'EnterpriseServerUserAccountsUpload' | 'EnterpriseTeam' | 'EnterpriseUserAccount' | 'Environment' | 'ExternalIdentity' | 'Gist' | 'GistComment' | 'HeadRefDeletedEvent' | 'HeadRefForcePushedEvent' | 'HeadRefRestoredEvent' | 'IpAllowListEntry' | 'Issue' | 'IssueComment' | 'IssueCommentPinnedEvent' | 'IssueCommentUnpinnedEvent' | 'IssueFieldAddedEvent' | 'IssueFieldChangedEvent' }
    | { __typename: 'IssueFieldDate' | 'IssueFieldDateValue' | 'IssueFieldMultiSelect' | 'IssueFieldMultiSelectValue' | 'IssueFieldNumber' | 'IssueFieldNumberValue' | 'IssueFieldRemovedEvent' | 'IssueFieldSingleSelect' | 'IssueFieldSingleSelectOption' | 'IssueFieldSingleSelectValue' | 'IssueFieldText' | 'IssueFieldTextValue' | 'IssueType' | 'IssueTypeAddedEvent' | 'IssueTypeChangedEvent' | 'IssueTypeRemovedEvent' | 'Label' | 'LabeledEvent' | 'Language' | 'License' }
    | { __typename: 'LinkedBranch' | 'LockedEvent' | 'Mannequin' | 'MarkedAsDuplicateEvent' | 'MarketplaceCategory' | 'MarketplaceListing' | 'MemberFeatureRequestNotification' | 'MembersCanDeleteReposClearAuditEntry' | 'MembersCanDeleteReposDisableAuditEntry' | 'MembersCanDeleteReposEnableAuditEntry' | 'MentionedEvent' | 'MergeQueue' | 'MergeQueueEntry' | 'MergedEvent' | 'MigrationSource' | 'Milestone' | 'MilestonedEvent' | 'MovedColumnsInProjectEvent' | 'OIDCProvider' | 'OauthApplicationCreateAuditEntry' }
    | { __typename: 'OrgAddBillingManagerAuditEntry' | 'OrgAddMemberAuditEntry' | 'OrgBlockUserAuditEntry' | 'OrgConfigDisableCollaboratorsOnlyAuditEntry' | 'OrgConfigEnableCollaboratorsOnlyAuditEntry' | 'OrgCreateAuditEntry' | 'OrgDisableOauthAppRestrictionsAuditEntry' | 'OrgDisableSamlAuditEntry' | 'OrgDisableTwoFactorRequirementAuditEntry' | 'OrgEnableOauthAppRestrictionsAuditEntry' | 'OrgEnableSamlAuditEntry' | 'OrgEnableTwoFactorRequirementAuditEntry' | 'OrgInviteMemberAuditEntry' | 'OrgInviteToBusinessAuditEntry' | 'OrgOauthAppAccessApprovedAuditEntry' | 'OrgOauthAppAccessBlockedAuditEntry' | 'OrgOauthAppAccessDeniedAuditEntry' | 'OrgOauthAppAccessRequestedAuditEntry' | 'OrgOauthAppAccessUnblockedAuditEntry' | 'OrgRemoveBillingManagerAuditEntry' }
    | { __typename: 'OrgRemoveMemberAuditEntry' | 'OrgRemoveOutsideCollaboratorAuditEntry' | 'OrgRestoreMemberAuditEntry' | 'OrgUnblockUserAuditEntry' | 'OrgUpdateDefaultRepositoryPermissionAuditEntry' | 'OrgUpdateMemberAuditEntry' | 'OrgUpdateMemberRepositoryCreationPermissionAuditEntry' | 'OrgUpdateMemberRepositoryInvitationPermissionAuditEntry' | 'Organization' | 'OrganizationIdentityProvider' | 'OrganizationInvitation' | 'OrganizationMigration' | 'Package' | 'PackageFile' | 'PackageTag' | 'PackageVersion' | 'ParentIssueAddedEvent' | 'ParentIssueRemovedEvent' | 'PendingAssigneeSuggestion' | 'PendingCloseSuggestion' }
    | { __typename: 'PendingFieldSuggestion' | 'PendingLabelSuggestion' | 'PendingTypeSuggestion' | 'PinnedDiscussion' | 'PinnedEnvironment' | 'PinnedEvent' | 'PinnedIssue' | 'PinnedIssueComment' | 'PlanningStatus' | 'PrivateRepositoryForkingDisableAuditEntry' | 'PrivateRepositoryForkingEnableAuditEntry' | 'Project' | 'ProjectCard' | 'ProjectColumn' | 'ProjectV2' | 'ProjectV2Field' | 'ProjectV2Item' | 'ProjectV2ItemFieldDateValue' | 'ProjectV2ItemFieldIterationValue' | 'ProjectV2ItemFieldMultiSelectValue' }
    | { __typename: 'ProjectV2ItemFieldNumberValue' | 'ProjectV2ItemFieldSingleSelectValue' | 'ProjectV2ItemFieldTextValue' | 'ProjectV2ItemStatusChangedEvent' | 'ProjectV2IterationField' | 'ProjectV2MultiSelectField' | 'ProjectV2SingleSelectField' | 'ProjectV2StatusUpdate' | 'ProjectV2View' | 'ProjectV2Workflow' | 'PublicKey' | 'PullRequest' | 'PullRequestCommit' | 'PullRequestCommitCommentThread' | 'PullRequestReview' | 'PullRequestReviewComment' | 'PullRequestReviewThread' | 'PullRequestStack' | 'PullRequestStackEntry' | 'PullRequestThread' }
    | { __typename: 'Push' | 'PushAllowance' | 'Query' | 'Reaction' | 'ReadyForReviewEvent' | 'Ref' | 'ReferencedEvent' | 'Release' | 'ReleaseAsset' | 'RemovedFromMergeQueueEvent' | 'RemovedFromProjectEvent' | 'RemovedFromProjectV2Event' | 'RemovedFromStackEvent' | 'RenamedTitleEvent' | 'ReopenedEvent' | 'RepoAccessAuditEntry' | 'RepoAddMemberAuditEntry' | 'RepoAddTopicAuditEntry' | 'RepoArchivedAuditEntry' | 'RepoChangeMergeSettingAuditEntry' }
    | { __typename: 'RepoConfigDisableAnonymousGitAccessAuditEntry' | 'RepoConfigDisableCollaboratorsOnlyAuditEntry' | 'RepoConfigDisableContributorsOnlyAuditEntry' | 'RepoConfigDisableSockpuppetDisallowedAuditEntry' | 'RepoConfigEnableAnonymousGitAccessAuditEntry' | 'RepoConfigEnableCollaboratorsOnlyAuditEntry' | 'RepoConfigEnableContributorsOnlyAuditEntry' | 'RepoConfigEnableSockpuppetDisallowedAuditEntry' | 'RepoConfigLockAnonymousGitAccessAuditEntry' | 'RepoConfigUnlockAnonymousGitAccessAuditEntry' | 'RepoCreateAuditEntry' | 'RepoDestroyAuditEntry' | 'RepoRemoveMemberAuditEntry' | 'RepoRemoveTopicAuditEntry' | 'Repository' | 'RepositoryCustomProperty' | 'RepositoryInvitation' | 'RepositoryMigration' | 'RepositoryRule' | 'RepositoryRuleset' }
    | { __typename: 'RepositoryRulesetBypassActor' | 'RepositoryTopic' | 'RepositoryVisibilityChangeDisableAuditEntry' | 'RepositoryVisibilityChangeEnableAuditEntry' | 'RepositoryVulnerabilityAlert' | 'ReviewDismissalAllowance' | 'ReviewDismissedEvent' | 'ReviewRequest' | 'ReviewRequestRemovedEvent' | 'ReviewRequestedEvent' | 'SavedReply' | 'SecurityAdvisory' | 'SponsorsActivity' | 'SponsorsListing' | 'SponsorsListingFeaturedItem' | 'SponsorsTier' | 'Sponsorship' | 'SponsorshipNewsletter' | 'Status' | 'StatusCheckRollup' }
    | { __typename: 'SubIssueAddedEvent' | 'SubIssueRemovedEvent' | 'SubscribedEvent' | 'Tag' | 'Team' | 'TeamAddMemberAuditEntry' | 'TeamAddRepositoryAuditEntry' | 'TeamChangeParentTeamAuditEntry' | 'TeamRemoveMemberAuditEntry' | 'TeamRemoveRepositoryAuditEntry' | 'Topic' | 'TransferredEvent' | 'Tree' | 'UnassignedEvent' | 'UnlabeledEvent' | 'UnlockedEvent' | 'UnmarkedAsDuplicateEvent' | 'UnpinnedEvent' | 'UnsubscribedEvent' | 'User' }
    | { __typename: 'UserBlockedEvent' | 'UserContentEdit' | 'UserList' | 'UserNamespaceRepository' | 'UserStatus' | 'VerifiableDomain' | 'Workflow' | 'WorkflowRun' | 'WorkflowRunFile' }
    | (
      { description: string | null }
      & { __typename: 'StatusContext' }
    )
   | null };

export type AskCopilotMutationVariables = Exact<{
  id: string | number;
}>;


export type AskCopilotMutation = { requestCopilotCodeReview: { success: boolean | null, failureReason: CopilotCodeReviewRequestReason | null } | null };

export type MarkReadyMutationVariables = Exact<{
  id: string | number;
}>;


export type MarkReadyMutation = { markPullRequestReadyForReview: { pullRequest: { headRefOid: string, mergeStateStatus: MergeStateStatus } | null } | null };

export type EnqueueMutationVariables = Exact<{
  id: string | number;
  head: string;
}>;


export type EnqueueMutation = { enqueuePullRequest: { clientMutationId: string | null } | null };

export type DequeueMutationVariables = Exact<{
  id: string | number;
}>;


export type DequeueMutation = { dequeuePullRequest: { clientMutationId: string | null } | null };

export type ResolveThreadMutationVariables = Exact<{
  id: string | number;
}>;


export type ResolveThreadMutation = { resolveReviewThread: { clientMutationId: string | null } | null };
