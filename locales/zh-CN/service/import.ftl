import_refused = Plugyard 无法导入：{$cause}。
import_is_plugyard = 此条目已经指向 Plugyard，无需导入。
import_starts_plugyard = 它的命令会启动 Plugyard 本身
import_pasted_text = 粘贴的文本
import_too_large = 超过了 32 MiB 的大小上限
import_option_as_written = 按原样运行

import_needs_package_files = 它需要插件包中的文件，但此来源没有。

import_command_empty = 它的命令为空
import_registry_variable = 它的变量 {$name} 无法固定版本；请删除它，并把仓库设置写在你自己的配置中
import_command_unclosed_quote = 它的命令中有未闭合的引号
import_note_pinned = 它的软件包由 Plugyard 固定版本并安装，而不是通过 {$program} 运行。

import_line_unclosed_quote = 命令中有未闭合的引号
import_line_several_commands = 这是多条命令，而 Plugyard 不使用 shell；请只粘贴启动服务器的那一条
import_line_add_json_incomplete = `mcp add-json` 需要名称和条目
import_line_add_incomplete = `mcp add` 需要名称，以及命令或 URL
import_line_adds_nothing = 这条 `{$client}` 命令不会添加 MCP 服务器
import_entry_damaged = 其中的条目已损坏：{$cause}
import_line_unknown_flag = Plugyard 不认识 `mcp add` 的参数 `{$flag}`；请删除它

import_link_empty = 此链接不含服务器；请复制完整的链接
import_link_damaged = 链接中的 `config` 已损坏；请复制完整的链接

import_not_an_entry = 它不是带有 `command` 或 `url` 的条目
import_part_of_client = 它是客户端的一部分，无法由其他程序启动
import_unknown_transport = 它的类型 `{$word}` 不是 MCP 的传输方式
import_from_extension = 它由客户端的扩展提供，因此这里没有它的命令
import_no_command_or_url = 它既没有 `command` 也没有 `url`
import_no_command = 它没有 `command`
import_no_url = 它没有 `url`
import_env_file_outside = 它读取项目之外的 `envFile`；请把这些变量移到 `env` 中
import_option_bridge = 按原样，通过 mcp-remote
import_option_direct = 直接连接远程服务器
import_note_direct = Plugyard 直接连接它，不经过 mcp-remote。
import_note_env_file_missing = 缺少来自 {$file} 的变量，因为该文件不存在。
import_note_env_file_copied = 它的变量已从 {$file} 复制。
import_note_secret_dropped = 它的客户端密钥或内联令牌不会迁移。登录时会询问所需的信息。
import_note_byte_limit = 它的 {$bytes} 字节上限不会迁移：Plugyard 按 token 数限制输出。
import_note_instructions = 它的文件中有给模型的指令，Plugyard 不会转交：{$instructions}
import_note_tool_list = 它的 `{$list}` 只在原客户端中有效。Plugyard 为每个工具都提供了开关。

import_path_missing = 它需要 {$path}，但本机上没有。
import_folder_unknown = 它运行 {$code}，但未说明在哪个文件夹中。
import_file_not_packaged = 它运行 {$path}，但其文件中没有此项。

import_note_file_only = 它可以修改 {$path}，但不能修改所在的文件夹，因此保存可能失败。为它单独建一个文件夹即可避免。

import_pyproject_missing = 它需要 pyproject.toml，但其文件中没有此项。
import_pyproject_incomplete = 它的 pyproject.toml 中没有 [project]
import_note_pyproject = 它的依赖按当前的 pyproject.toml 固定版本，不读取 uv.lock。

import_bundle_no_server = 它没有 `server`
import_bundle_no_launch = 它既没有 `mcp_config` 也没有 `entry_point`
import_bundle_no_command = 它的 `mcp_config` 中没有 `command`

import_package_too_new = 当前的 Plugyard 不支持此插件包的 `apiVersion`（{$version}）。
import_nested_bundle = 此文件是插件包，请单独安装。
import_file_unreadable = 无法读取此文件：{$problem}。
import_file_missing = 清单中提到了此文件，但插件包中没有。
import_defined_twice = 此服务器有两个不同的定义，已采用第一个。
import_part_hooks = Hook 是供客户端运行的命令，不是 MCP 服务器，因此不会运行。
import_part_skills = Skill 是给客户端的指令，不是 MCP 服务器。
import_part_commands = Command 是给客户端的提示词，不是 MCP 服务器。
import_part_agents = Agent 属于客户端，不是 MCP 服务器。
import_part_prompts = 这些提示词属于客户端，不是 MCP 服务器。
import_part_themes = 主题属于客户端，不是 MCP 服务器。
import_part_apps = App 是客户端的连接器，不是 MCP 服务器。
import_part_language_servers = 语言服务器不是 MCP 服务器，因此不会运行。
import_part_sidecar = Reasonix 的 sidecar 使用另一种协议并要求完全信任，因此不会运行。

import_rnix_undefined = 项目和 ~/.config/rnix 中的 mcp.yaml 都没有定义它

import_row_unreadable = 这一行不是 server.json。
import_row_deleted = 注册表已将其删除，垃圾内容和恶意软件都会被这样处理。
import_row_superseded = {$version} 不是此文件中的最新版本。
import_note_deprecated = 它的发布者已将其标记为弃用。
import_note_not_offered = 未提供的安装方式：{$cause}。
import_two_causes = {$first}；{$second}
import_row_empty = 它既没有列出软件包，也没有列出远程地址
import_remote_unknown_type = 它的远程服务器类型 `{$word}` 无法识别
import_remote_no_url = 它的远程服务器没有 `url`
import_option_remote = 位于 {$url} 的远程服务器

import_header_unnamed = 它有一个请求头没有 `name`

import_no_local_address = 它的软件包监听本机端口，但没有 `http://localhost:PORT` 地址

import_package_unnamed = 它有一个软件包没有 `identifier`
import_variable_unnamed = 它有一个环境变量没有 `name`
import_local_port_unsupported = 它的 {$kind} 软件包监听本机端口（{$word}），Plugyard 仅对 npm 和 PyPI 支持这种方式
import_unknown_package_type = 它的软件包类型是 `{$kind}`，Plugyard 无法安装
import_bundle_no_hash = 它的插件包没有可用于校验的 `fileSha256`
import_bundle_other_platform = 它的插件包 {$file} 适用于其他类型的电脑
import_note_bad_version = `{$unfilled}` 不是版本号，因此采用最新版本。
import_note_no_version = `{$id}` 未指定版本，因此采用最新版本。
import_note_other_registry = 它指定了仓库 {$other}。Plugyard 使用你的包管理器所配置的仓库。
import_option_npm = {$id}，来自 npm
import_option_pypi = {$id}，来自 PyPI
import_option_docker = {$id}，在你自己的 docker 中运行
import_option_dnx = {$id}，通过你自己的 dnx 运行
import_option_local_port = {$label}，使用本机端口
import_option_bundle = 插件包 {$file}
