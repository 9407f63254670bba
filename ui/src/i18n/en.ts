export const windowFiles = import.meta.glob<string>("../../../locales/en/window/*.ftl", {
  query: "?raw",
  import: "default",
  eager: true,
});

export const serviceFiles = import.meta.glob<string>("../../../locales/en/service/*.ftl", {
  query: "?raw",
  import: "default",
  eager: true,
});
