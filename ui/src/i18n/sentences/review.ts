// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the service names a manifest's variables so

import type { Catalogue } from "@/text/catalogue";

/** Warnings, what an update changes, and why a source is refused or left out. */
export const review: Catalogue = {
  "It is not signed, so nothing shows who made it.": "它没有签名，无法确认作者是谁。",
  "It is signed with a key that you have not trusted, which proves nothing about who made it.":
    "它由你尚未信任的公钥签名，这不能证明作者是谁。",
  "{name} comes from {registry}: manifest signed, code not covered.":
    "{name}来自{registry}：清单已签名，但签名未覆盖代码。",
  "It runs what is already on this computer: manifest signed, code not covered.":
    "它运行的是本机已有的程序：清单已签名，但签名未覆盖代码。",
  "Installing runs the install scripts of {packages}, which may connect to any public host.":
    "安装时会运行{packages}的安装脚本，这些脚本可以连接任意公网主机。",
  "The install scripts of {packages} will not be run.": "不会运行{packages}的安装脚本。",
  "It may need them.": "它可能需要这些脚本。",
  "Installing builds {packages} from source, which runs code.":
    "安装时会从源码构建{packages}，这会运行代码。",
  "{packages} must be built from source, which runs code.": "{packages}必须从源码构建，这会运行代码。",
  "That code may connect to any public host, or only to your registries if it gets their credentials.":
    "这些代码可以连接任意公网主机；如果它获得了你的包仓库凭据，则只能连接这些仓库。",
  "You approve the build first, then the launch.": "你需要先批准构建，再批准启动。",
  "Linked and not pinned: it runs whatever is in {folder} at the time.":
    "原地链接，未固定版本：{folder}中当时有什么就运行什么。",
  "It runs a shell, which can start any other program.": "它会运行 shell，而 shell 可以启动任何其他程序。",
  "It downloads something in a shell, so it can run code that you have not reviewed.":
    "它会在 shell 中下载内容，因此可能运行你未审核过的代码。",
  "Its command asks for administrator rights or deletes folders.": "它的命令会请求管理员权限或删除文件夹。",
  "It starts a package manager that may download code at every start; that code is not pinned.":
    "它会启动包管理器，每次启动都可能下载代码，且这些代码未固定版本。",
  "{name} is passed as an argument, where other programs can see it.":
    "{name}通过命令参数传递，其他程序可以看到它。",
  "Its connection to {host} is not encrypted, so others on the way can read and change it.":
    "它到{host}的连接未加密，途中可能被他人读取或篡改。",
  "It may connect to every program that listens on this computer, such as a database.":
    "它可以连接这台电脑上任何正在监听的程序，例如数据库。",
  "It may connect to any public host.": "它可以连接任意公网主机。",
  "{path} takes in your whole home folder, with your keys and passwords.":
    "{path}涵盖你的整个主文件夹，包括你的密钥和密码。",
  "{path} takes in your whole home folder.": "{path}涵盖你的整个主文件夹。",
  "Programs keep credentials in {path}.": "一些程序会把凭据存放在{path}中。",
  "Known credential stores in it, such as SSH keys, tokens and browser profiles, stay hidden unless you allow them by name.":
    "其中已知的凭据存放位置（如 SSH 密钥、令牌和浏览器用户数据）会保持隐藏，除非你单独允许。",
  "{path} holds keys or credentials.": "{path}中存有密钥或凭据。",
  "{path} leads through a link, so it grants {target}.": "{path}经过符号链接，实际授权的是{target}。",
  "{path} [belongs to Plugyard, your keychain or the running system, which no grant opens.]":
    "{path}属于 Plugyard、你的钥匙串或正在运行的系统，任何授权都无法开放它。",
  "The manifest uses ${{name}} without declaring it, so it has become a setting.":
    "清单使用了未声明的 ${{name}}，因此它成为一项设置。",
  "The manifest names a publisher's key, but no signature covers what would run.":
    "清单声明了发布者的公钥，但将要运行的内容没有签名。",
  "`{name}` is installed from another signer, so this cannot replace it.":
    "已安装的 `{name}` 来自另一个签名者，因此不能被它替换。",
  "`{name}` is installed from another signer, and this one must not inherit its secrets.":
    "已安装的 `{name}` 来自另一个签名者，它的凭据不能由此插件继承。",
  "This is older than the installed version, {version}.": "它比已安装的版本{version}旧。",
  "It takes over the secrets, rights and data of a plugin from another source, {source}.":
    "它会接手另一来源（{source}）的插件的凭据、权限和数据。",
  "The set-up adds rights that no signature covers: {rights}.": "此配置添加了未被签名覆盖的权限：{rights}。",
  "It is switched off in its source, and is installed so.": "它在来源中处于关闭状态，安装后也保持关闭。",
  "It starts with the service and stays up, as it did where it was exported.":
    "与导出时一样，它会随服务启动并保持运行。",
  "Its package is pinned and installed by Plugyard, rather than run through {program}.":
    "它的软件包由 Plugyard 固定版本并安装，而不是通过{program}运行。",
  "{name} {version} asks for Node.js {range}, and will run on {found}.":
    "{name} {version}要求 Node.js {range}，但将在{found}上运行。",
  "It may not work.": "它可能无法正常工作。",
  "A start installs nothing, so run `uv sync` in {folder} after its dependencies change.":
    "启动时不会安装任何内容，因此依赖变化后请在{folder}中运行 `uv sync`。",
  "The project {folder} has no environment yet.": "项目{folder}还没有虚拟环境。",
  "Run `uv sync` in that folder, then try again.": "请在该文件夹中运行 `uv sync`，然后重试。",
  "Its dependencies are pinned from its pyproject.toml as that is now; its uv.lock is not read.":
    "它的依赖按当前的 pyproject.toml 固定版本，不读取 uv.lock。",
  "The git repository {url} could not be read.": "无法读取 git 仓库{url}。",
  "The git repository {url} has no branch, tag or commit `{reference}`.":
    "git 仓库{url}中没有分支、标签或提交 `{reference}`。",
  "Check the address, and that `git clone` works for it without asking for a password.":
    "请检查地址，并确认 `git clone` 无需输入密码即可克隆它。",
  "Plugyard connects to it directly, without mcp-remote.": "Plugyard 直接连接它，不经过 mcp-remote。",
  "Through mcp-remote, as it is written": "按原样，通过 mcp-remote",
  "Straight to the remote server": "直接连接远程服务器",
  "As it is written": "按原样运行",
  "The remote server at {host}": "位于{host}的远程服务器",
  "The bundle {file}": "插件包{file}",
  "An older copy of its data, {path}, is not carried over.": "它的一份较旧的数据副本 {path} 不会被迁移。",
  "{from} could not be copied into the plugin's data: {?cause}.":
    "无法将 {from} 复制到插件的数据中：{cause}。",
  "Its variables were copied from {file}.": "它的变量已从{file}复制。",
  "Its variables from {file} are missing, as there is no such file.":
    "缺少来自{file}的变量，因为该文件不存在。",
  "Its `{list}` applies only in its client.": "它的 `{list}` 只在原客户端中有效。",
  "Plugyard has a switch for each tool.": "Plugyard 为每个工具都提供了开关。",
  "It needs {path}, which is not on this computer.": "它需要{path}，但本机上没有。",
  "It runs {path}, and nothing says from which folder.": "它运行{path}，但未说明在哪个文件夹中。",
  "It runs {path}, which is not among its files.": "它运行{path}，但其文件中没有此项。",
  "It needs its package's files, and this source has none.": "它需要插件包中的文件，但此来源没有。",
  "It may change {path} but not the folder around it, so saving may fail.":
    "它可以修改{path}，但不能修改所在的文件夹，因此保存可能失败。",
  "A folder of its own avoids that.": "为它单独建一个文件夹即可避免。",
  "It is Plugyard itself.": "它就是 Plugyard 本身。",
  "It stays as it is in {client}.": "它在{client}中保持原样。",
  "It is switched off in {client}.": "它在{client}中处于关闭状态。",
  "It cannot be tried without a value for {settings}.": "未填写{settings}，无法试启动。",
  "It looks like a secret, so it is left out.": "它看起来像凭据，因此已跳过。",
  "Its files do not fit into the set-up.": "它的文件过大，无法放入配置。",
  "Install it there from {source}.": "请在那台电脑上从{source}安装。",
  "Hooks are commands for a client to run, not MCP servers, so they are never run":
    "Hook 是供客户端运行的命令，不是 MCP 服务器，因此不会运行",
  "Skills are instructions for a client, not MCP servers": "Skill 是给客户端的指令，不是 MCP 服务器",
  "Commands are prompts for a client, not MCP servers": "Command 是给客户端的提示词，不是 MCP 服务器",
  "Agents belong to a client, and are not MCP servers": "Agent 属于客户端，不是 MCP 服务器",
  "Language servers are not MCP servers, so they are never run": "语言服务器不是 MCP 服务器，因此不会运行",
  "it is not an entry with a `command` or a `url`": "它不是带有 `command` 或 `url` 的条目",
  "it has neither a `command` nor a `url`": "它既没有 `command` 也没有 `url`",
  "it is part of its client, not a server that another program can start":
    "它是客户端的一部分，无法由其他程序启动",
  "its type, `{type}`, is not a transport of MCP": "它的类型 `{type}` 不是 MCP 的传输方式",
  "an extension of its client provides it, so it has no command here":
    "它由客户端的扩展提供，因此这里没有它的命令",
  "this is several commands, and Plugyard uses no shell; paste the one that starts the server":
    "这是多条命令，而 Plugyard 不使用 shell；请只粘贴启动服务器的那一条",
  "a quote in the command is never closed": "命令中有未闭合的引号",
  "This is not a link that installs a plugin.": "这不是用于安装插件的链接。",
  "This link must hold one `source`, or one `name` and one `config`.":
    "此链接必须包含一个 `source`，或一个 `name` 加一个 `config`。",
  "A link can name a catalog's plugin, a package or a URL, and nothing on this computer.":
    "链接只能指向插件源中的插件、软件包或 URL，不能指向本机的内容。",
  "Copy the whole link again, or ask its author for a new one.":
    "请重新复制完整的链接，或向作者索取新的链接。",
  "this link holds no server; copy the whole link": "此链接不含服务器；请复制完整的链接",
  "the link's `config` is damaged; copy the whole link": "链接中的 `config` 已损坏；请复制完整的链接",
  "{file}: {+problem}": "{file}：{problem}",
  "the key `{key}` is missing": "缺少字段 `{key}`",
  "the unknown key `{key}` is ignored[]": "已忽略未知字段 `{key}`",
  "the unknown key `{key}` is ignored[; did you mean `{other}`?]":
    "已忽略未知字段 `{key}`；是否应为 `{other}`？",
  "this is not valid JSON: {cause}": "不是有效的 JSON：{cause}",
  "this is not valid YAML: {cause}": "不是有效的 YAML：{cause}",
  "this is not valid TOML: {cause}": "不是有效的 TOML：{cause}",
  "this is not a manifest, which has `name`, `version` and `server` keys, and it names no MCP server":
    "这不是清单（应含 `name`、`version` 和 `server`），其中也没有 MCP 服务器",
  "`{name}` is not a valid name, which is 1 to 32 of a-z, 0-9 and `-`; try `{other}`":
    "`{name}` 不是有效的名称，应由 1 到 32 个 a-z、0-9 或 `-` 组成；可改用 `{other}`",
  "Correct the manifest, or ask its author to.": "请修正清单，或联系其作者。",
  "Check that this file is a plugin's manifest.": "请确认此文件是插件的清单。",
  "`{source}` is neither a file nor a plugin in the catalog.":
    "`{source}` 既不是文件，也不是插件源中的插件。",
  "Did you mean `{name}`?": "你要找的是 `{name}` 吗？",
  "It names no MCP server.": "其中没有 MCP 服务器。",
  "Choose a file or a package that has one.": "请选择包含 MCP 服务器的文件或插件包。",
  "There is no plugin.yaml, plugin.json or plugin.toml at the top of it, and no package of another kind.":
    "它的顶层没有 plugin.yaml、plugin.json 或 plugin.toml，也不是其他类型的插件包。",
  "Choose a plugin's own folder or package.": "请选择插件自身的文件夹或插件包。",
  "The plugin was refused: {?cause}.": "已拒绝此插件：{cause}。",
  "The package was refused: {?cause}.": "已拒绝此插件包：{cause}。",
  "the signature does not match: the content changed after it was signed": "签名不匹配，内容在签名后被改动过",
  "it is signed with key {id}, which is neither one you trust nor the manifest's `publisher_key`":
    "它由公钥{id}签名，该公钥既不受你信任，也不是清单中的 `publisher_key`",
  "`{file}` is in the package but not in SHA256SUMS": "`{file}` 在插件包中，但不在 SHA256SUMS 中",
  "`{file}` is in SHA256SUMS but missing from the package": "`{file}` 在 SHA256SUMS 中，但插件包中没有",
  "`{file}` does not match its hash in SHA256SUMS": "`{file}` 与 SHA256SUMS 中的哈希不符",
  "Do not use this copy.": "请勿使用这份文件。",
  "Download it again from its publisher.": "请从发布者处重新下载。",
  "Download it again, or ask its publisher for a corrected one.": "请重新下载，或向发布者索取修正后的版本。",
  "That is not a minisign public key.": "这不是 minisign 公钥。",
  "Plugins are downloaded only over HTTPS.": "插件只能通过 HTTPS 下载。",
  "Use an `https://` address, or download the file yourself.": "请使用 `https://` 地址，或自行下载文件。",
  "The download from {host} failed: {?cause}.": "从{host}下载失败：{cause}。",
  "Check the address and your connection, then try again.": "请检查地址和网络连接，然后重试。",
  "Check the address, and that it is public.": "请检查地址，并确认它可以公开访问。",
  "Could not [resolve {package}][: the registry has no such package or version].":
    "无法解析{package}：软件包仓库中没有此包或此版本。",
  "Could not [resolve {package}][: the registry could not be reached].":
    "无法解析{package}：无法连接软件包仓库。",
  "Check the name and the version.": "请检查名称和版本。",
  "Check your connection, and the registry, proxy and certificate settings of npm, uv or pip.":
    "请检查网络连接，以及 npm、uv 或 pip 的仓库、代理和证书设置。",
  "The tool's own output says why.": "原因见该工具自身的输出。",
  "This plugin runs `{program}`, which was not found on this computer.":
    "此插件要运行 `{program}`，但本机上未找到。",
  "Install it and put it on your PATH, then try again.": "请安装它并加入 PATH，然后重试。",
  "[This plugin needs {runtime}{range}], which was not found.": "此插件需要{runtime}{range}，但未找到。",
  "[This plugin needs {runtime}{range}], but {program} is version {version}.":
    "此插件需要{runtime}{range}，但{program}的版本是{version}。",
  "This plugin needs Plugyard {range}, and this is {version}.":
    "此插件需要 Plugyard {range}，当前版本是{version}。",
  "This plugin does not run on {system}.": "此插件不能在{system}上运行。",
  "To install this plugin, update Plugyard.": "请更新 Plugyard 后再安装此插件。",
  "The source is no longer what was reviewed under that digest, so nothing was installed.":
    "来源已不是审核时的内容，因此未安装。",
  "Review it again, and approve what it is now.": "请重新审核，并批准当前的内容。",
  "These settings grant more than the review showed: {?right}.":
    "这些设置授予的权限超出了审核时显示的范围：{right}。",
  "Review it again with these settings, and approve that.": "请使用这些设置重新审核并批准。",
  "Your administrator's policy, {path}, [does not allow the key that signed `{name}`].":
    "管理员策略（{path}）不允许为 `{name}` 签名的公钥。",
  "Your administrator's policy, {path}, [requires a trusted signature, and `{name}` has none].":
    "管理员策略（{path}）要求受信任的签名，而 `{name}` 没有。",
  "Your administrator's policy, {path}, [forbids plugins that are not confined, such as `{name}`].":
    "管理员策略（{path}）禁止未经沙箱隔离的插件，如 `{name}`。",
  "Your administrator's policy, {path}, [does not allow the catalog {catalog}].":
    "管理员策略（{path}）不允许插件源{catalog}。",
  "Your administrator's policy, {path}, [does not allow that key].": "管理员策略（{path}）不允许该公钥。",
  "Ask your administrator.": "请联系管理员。",
};
