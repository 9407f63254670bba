import type { plugins as english } from "../en/plugins";
import type { Translation } from "../translation";

export const plugins: Translation<typeof english> = {
  plugins: {
    title: "插件",
    search: "搜索插件",
    count_other: "{{count}} 个插件",
    tools_other: "{{count}} 个工具",
    blocked_other: "{{count}} 个主机被拦截",
    blockedFiles_other: "{{count}} 个文件被拒绝访问",
    blockedPorts_other: "{{count}} 个端口未开放",
    dropped_other: "{{count}} 个工具被排除",
    signIn: "请求登录",
    withdrawn: "已下架",
    toolsChanged: "工具已变更",
    check: {
      action: "检查更新",
      found_zero: "没有可用的更新",
      found_other: "有 {{count}} 个更新可用",
      failed_other: "有 {{count}} 个插件未能完成检查",
    },
    noMatch: "搜索范围为已安装插件的名称和描述。",
    found: {
      title: "接管已有的服务器",
      text: "你的 AI 客户端正自行运行这些服务器。Plugyard 可以把它们放入沙箱、把密钥移入钥匙串，并让它们以原名继续工作。",
      note: "所有内容都会先由你审核，之后也可以撤销。",
      action: "全部接管",
      none: "没有自行运行的服务器",
      starters: "或者从这些插件开始",
      clients: "已在本机找到：{{clients}}。",
    },
    empty: {
      title: "添加第一个插件",
      text: "从下面选一个，或把插件文件拖到此窗口。在你审核之前，不会运行任何代码。",
    },
  },
  add: {
    title: "添加插件",
    source: "来源",
    example: "npx -y @scope/server",
    sourceNote:
      "可粘贴 README 中的配置片段、命令行、安装链接、URL、路径、npm:包名 或 pypi:包名。其中的密钥会作为凭据保存。",
    fileNote: "支持插件、.mcpb 或 .dxt 包、server.json、客户端设置或导出的配置。",
    file: "选择文件…",
    folder: "选择文件夹…",
    link: "原地链接",
    linkNote: "适用于你正在开发的项目文件夹。插件直接从原位置运行，不复制，也不固定版本。",
    review: "审核",
  },
  discover: {
    title: "发现",
    search: "搜索插件源",
    builtIn: "内置",
    trusted: "受信任的公钥",
    deprecated: "已弃用",
    more: "发现更多",
    empty: "插件源中没有插件",
    limited: "仅显示前 {{count}} 项，继续输入可缩小范围。",
    registry: {
      title: "同时搜索 MCP Registry",
      text: "Plugyard 会保存一份副本，搜索只在本机进行。任何人都可以在那里发布。",
      action: "复制到本机",
    },
    installed: "已安装",
    open: "打开",
    noMatch: "npm 或 PyPI 上的任何 MCP 服务器，都可以在“插件”中通过“添加插件”安装。",
  },
};
