export const VISION = "ralph/vision.md";
