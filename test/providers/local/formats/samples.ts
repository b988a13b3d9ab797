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

export const specKit = `# Tasks: Pond

- [P] marks tasks that can run in parallel

## Phase 1: Setup

- [X] T001 Make the folders
- [ ] T002 [P] Add the linter
- [ ] T003 [P] Add the formatter

## Phase 2: Story 1

- [ ] T004 [P] [US1] Write the model
- [ ] T005 [US1] Write the service

## Before you start
- [ ] Every contract has a test
`;

export const kiro = `# Implementation Plan

- [ ] 1. Dig the pond
  - Use the small spade
  - [x] 1.1 Mark the edge
    - _Requirements: 1.1_
  - [-] 1.2 Lift the turf
  - [ ]* 1.3 Measure it twice

- [ ] 2. Fill the pond
  - [ ]* 2.1 Test the water

- [ ] 3. Plant it
- [ ] 3.1 Add reeds
`;

export const openSpec = `## 1. Implementation
- [x] 1.1 Add the column
- [ ] 1.2 Fill it in
- [-] 1.3 Index it

## 2. Verification
- [ ] 2.1 Run the migration on a copy
`;

export const taskMaster = `{
  "master": {
    "tasks": [
      { "id": 1, "title": "Dig", "status": "done", "dependencies": [], "subtasks": [] },
      { "id": 2, "title": "Line", "status": "in-progress", "dependencies": [1], "subtasks": [{ "id": 1 }] },
      { "id": 3, "title": "Fill", "status": "pending", "subtasks": [{ "id": 1, "dependencies": ["2.1"] }] }
    ]
  },
  "winter": { "tasks": [{ "id": 1, "title": "Heat", "status": "pending" }] }
}
`;
