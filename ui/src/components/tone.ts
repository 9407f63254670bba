export type Tone = "neutral" | "accent" | "good" | "caution" | "danger";
