/** The variables that make Ralph act as a GitHub App. They are no settings, so that no file in a repository can hold them. */
export const APP_ID = "RALPH_APP_ID";
export const APP_KEY = "RALPH_APP_PRIVATE_KEY";
export const APP_KEY_FILE = "RALPH_APP_PRIVATE_KEY_FILE";
