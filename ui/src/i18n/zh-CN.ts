export const windowFiles = import.meta.glob<string>("../../../locales/zh-CN/window/*.ftl", {
  query: "?raw",
  import: "default",
  eager: true,
});

export const serviceFiles = import.meta.glob<string>("../../../locales/zh-CN/service/*.ftl", {
  query: "?raw",
  import: "default",
  eager: true,
});
