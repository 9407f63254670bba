plugins_title = 插件
plugins_search = 搜索插件
plugins_count = {$count} 个插件
plugins_tools = {$count} 个工具
plugins_blocked = {$count} 个主机被拦截
plugins_blocked_files = {$count} 个文件被拒绝访问
plugins_blocked_ports = {$count} 个端口未开放
plugins_dropped = {$count} 个工具被排除
plugins_sign_in = 请求登录
plugins_withdrawn = 已下架
plugins_update = 有新版本 {$version} 可用
plugins_tools_changed = 工具已变更
plugins_check_action = 检查更新
plugins_check_found = {$count ->
    [0] 没有可用的更新
   *[other] 有 {$count} 个更新可用
}
plugins_check_failed = 有 {$count} 个插件未能完成检查
plugins_no_match = 搜索范围为已安装插件的名称和描述。
plugins_found_title = 接管已有的服务器
plugins_found_text = 你的 AI 客户端正自行运行这些服务器。Plugyard 可以把它们放入沙箱、把凭据移入钥匙串，并让它们以原名继续工作。
plugins_found_note = 所有内容都会先由你审核，之后也可以撤销。
plugins_found_action = 全部接管
plugins_found_none = 没有自行运行的服务器
plugins_found_starters = 或者从这些插件开始
plugins_found_clients = 已在本机找到：{$clients}。
plugins_empty_title = 添加第一个插件
plugins_empty_text = 从下面选一个，或把插件文件拖到此窗口。在你审核之前，不会运行任何代码。

add_title = 添加插件
add_example = npx -y @scope/server
add_source_note = 可粘贴 README 中的配置片段、命令行、安装链接、URL、路径、npm:包名 或 pypi:包名。其中的 API 密钥和令牌会作为凭据保存。
add_file_note = 支持插件、.mcpb 或 .dxt 包、server.json、客户端设置或导出的配置。
add_file = 选择文件…
add_folder = 选择文件夹…
add_link = 原地链接
add_link_note = 适用于你正在开发的项目文件夹。插件直接从原位置运行，不复制，也不固定版本。
add_review = 审核

discover_title = 发现
discover_search = 搜索插件源
discover_trusted = 受信任的公钥
discover_deprecated = 已弃用
discover_more = 发现更多
discover_empty = 插件源中没有插件
discover_limited = 仅显示前 {$count} 项，继续输入可缩小范围。
discover_registry_title = 同时搜索 MCP Registry
discover_registry_text = Plugyard 会保存一份副本，搜索只在本机进行。任何人都可以在那里发布。
discover_registry_action = 复制到本机
discover_installed = 已安装
discover_open = 打开
discover_no_match = npm 或 PyPI 上的任何 MCP 服务器，都可以在“插件”中通过“添加插件”安装。
