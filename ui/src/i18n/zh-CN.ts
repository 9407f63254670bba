export const windowFiles = import.meta.glob<string>("../../../locales/zh-CN/window/*.ftl", {
  query: "?raw",
  import: "default",
  eager: true,
});
