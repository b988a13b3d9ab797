/** One literal sample of each format. */

export const prd = `---
id: PRD-0007
title: "Search: by name"
status: active
owner: ""   # nobody yet
depends_on: [PRD-0002]
tags: [search]
principles:
  - Keep the index in memory
acceptance_tests:
  - id: uat-001
    name: A name is found
    command: npm run e2e
    uat_status: unverified
tasks:
  - id: T-001
    title: Build the index
    priority: 2
    status: done
  - id: T-002
    title: Add the search box
    priority: 1
    status: todo # next
    depends_on: T-001
    notes: |
      Debounce it.
      status: todo
  - id: T-003
    title: Rank results
    status: parked
---

# Summary

People find things by name.

# History

## 2026-02-10 — T-001 Completed
- Built it.
`;

export const stories = `{
  "project": "Shop",
  "branchName": "ralph/basket",
  "description": "A basket",
  "userStories": [
    {
      "id": "US-001",
      "title": "Add an item",
      "description": "As a buyer I add an item.",
      "acceptanceCriteria": ["The count goes up", "Typecheck passes"],
      "priority": 2,
      "passes": true,
      "notes": ""
    },
    {
      "id": "US-002",
      "title": "Remove an item",
      "priority": "high",
      "dependsOn": ["US-001"],
      "passes": false
    }
  ]
}
`;

export const features = `{
  "features": [
    {
      "id": "login",
      "name": "Log in",
      "description": "With a password",
      "feature_completed": false,
      "tasks": [
        { "id": "form", "name": "The form", "completed": false, "requirements": ["Two fields"] },
        { "id": "check", "name": "The check", "completed": false, "specFile": "specs/check.md" }
      ]
    }
  ]
}
`;

export const checklist = `# Fix plan

Keep the API as it is.

## Low Priority
- [ ] Tidy the logs

## High Priority
- [x] Mend the build
- [ ] Handle timeouts
  - [ ] Retry once

## Nice to Have
- [ ] Add colour
`;
