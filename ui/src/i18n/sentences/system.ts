// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the service names a manifest's variables so

import type { Catalogue } from "@/text/catalogue";

/** The service, the sandbox and the diagnostics. */
export const system: Catalogue = {
  "Try again.": "请重试。",
  "Try again later.": "请稍后重试。",
  "Update Plugyard.": "请更新 Plugyard。",
  "It was cancelled, and nothing was changed.": "已取消，未做任何更改。",
  "The Plugyard service does not answer.": "Plugyard 服务没有响应。",
  "The Plugyard service stopped before it answered.": "Plugyard 服务在响应前就已停止。",
  "A change that did not finish is undone when the service starts.": "未完成的更改会在服务启动时撤销。",
  "The service could not be started from {program}: {error}": "无法从{program}启动服务：{error}",
  "Install Plugyard again.": "请重新安装 Plugyard。",
  "The running service is Plugyard {running}, and this is {own}.":
    "正在运行的服务是 Plugyard {running}，而此窗口是{own}。",
  "The disk is full: {cause}": "磁盘已满：{cause}",
  "Free some space, then try again.": "请释放一些空间，然后重试。",
  "Check that the path exists and that you may use it.": "请确认路径存在，且你有权访问。",
  "`{name}` was approved to run confined, and this computer no longer enforces all of that.":
    "`{name}` 是按沙箱隔离批准的，但本机已无法完全实施这些限制。",
  "Install bubblewrap, and allow it user namespaces.": "请安装 bubblewrap，并允许它使用用户命名空间。",
  "On Ubuntu 24.04 that means loading the AppArmor profile `bwrap-userns-restrict`.":
    "在 Ubuntu 24.04 上，需要加载 AppArmor 配置 `bwrap-userns-restrict`。",
  "Files are not confined: a plugin can read and change whatever you can.":
    "文件未隔离：你能读写的内容，插件都能读写。",
  "The network is not confined: a plugin can reach any host, this computer included.":
    "网络未隔离：插件可以连接任何主机，包括本机。",
  "Inside a folder that it may change, git hooks, start-up files and AI clients' configs are not protected.":
    "在它可修改的文件夹中，git 钩子、启动文件和 AI 客户端的配置不受保护。",
  "It can tell which files exist, change their permissions and times, and see which programs run.":
    "它能得知哪些文件存在、修改它们的权限和时间，并看到正在运行的程序。",
  "It cannot use Unix sockets at all, which some programs, such as browsers, need.":
    "它完全无法使用 Unix 套接字，而浏览器等程序需要用到。",
  "Inside a folder that it may change, only the git hooks, start-up files and AI clients' configs that are found at its start are sure to be protected.":
    "在它可以修改的文件夹中，只有启动时找到的 git 钩子、启动文件和 AI 客户端配置能确保受到保护。",
  "This bubblewrap follows links, so a running plugin can race another's start and have empty files made outside the sandbox.":
    "此版本的 bubblewrap 会跟随符号链接，正在运行的插件可能趁另一个进程启动之际，在沙箱之外创建空文件。",
  "Update bubblewrap to 0.12.": "请将 bubblewrap 更新到 0.12。",
  "It can read a credential store that is made in a granted folder after it has started.":
    "如果在它启动之后，已授权的文件夹中新出现了凭据文件，它可以读取。",
  "It can use a Unix socket that another program makes in a granted folder after the plugin has started.":
    "插件启动后，其他程序在已授权文件夹中创建的 Unix 套接字可被它使用。",
  "A program that ignores proxy variables reaches no host, not even a granted one.":
    "忽略代理环境变量的程序无法连接任何主机，即使已获授权。",
  "Version {version}, with its state in {folder}.": "版本{version}，数据保存在{folder}。",
  "Its program, {program}, is gone.": "它的程序{program}已不存在。",
  "Run `plugyard service stop`.": "请运行 `plugyard service stop`。",
  "The next command starts the installed one.": "下一条命令会启动已安装的版本。",
  "It serves HTTP at {url}.": "正在{url}提供 HTTP 服务。",
  "The HTTP token of `{name}` is for a profile that is gone.": "`{name}` 的 HTTP 令牌对应的方案已不存在。",
  "They are kept in the [keychain], which is open.": "保存在钥匙串中，已解锁。",
  "They are kept in the [passphrase vault], which is open.": "保存在口令保险库中，已解锁。",
  "The [keychain] is locked.": "钥匙串已锁定。",
  "The [passphrase vault] is locked.": "口令保险库已锁定。",
  "This session has no keychain.": "当前会话没有钥匙串。",
  "A real sandbox held its test program.": "实际启动的沙箱成功限制了测试程序。",
  "Files are enforced, and the network is not.": "文件已隔离，网络未隔离。",
  "Nothing is enforced.": "没有任何限制生效。",
  "Install only plugins that you would give full access.": "请只安装你愿意给予完全访问权限的插件。",
  "[Node.js] {version}, at {program}.": "Node.js {version}，位于{program}。",
  "[Python] {version}, at {program}.": "Python {version}，位于{program}。",
  "{runtime} was not found, and many plugins need it.": "未找到{runtime}，许多插件都需要它。",
  "Install Node.js with npm from https://nodejs.org or your package manager, then try again.":
    "请从 https://nodejs.org 或包管理器安装 Node.js 和 npm，然后重试。",
  "Install Python from https://www.python.org or your package manager, then try again.":
    "请从 https://www.python.org 或包管理器安装 Python，然后重试。",
  "The variable ${{name}} has no value.": "变量 ${{name}} 没有值。",
  "Repair the sandbox, or install the plugin again to approve less protection.":
    "请修复沙箱，或重新安装插件并接受较弱的保护。",
  "Its files are not as they were installed: {?file}[].": "它的文件与安装时不一致：{file}。",
  "Its files are not as they were installed: {?file}[, and {count} more].":
    "它的文件与安装时不一致：{file}，另有{count}处。",
  "Install it again from {source}.": "请从{source}重新安装。",
  "It may read {path}, which does not exist.": "它有权读取{path}，但该路径不存在。",
  "Create that and restart the plugin, or revoke the right.": "请创建它并重启插件，或收回该权限。",
  "Its [prompt] `{name}` is left out: {?reason}.": "它的提示词 `{name}` 已被排除：{reason}。",
  "Its [resource] `{name}` is left out: {?reason}.": "它的资源 `{name}` 已被排除：{reason}。",
  "Tell the plugin's author.": "请告知插件的作者。",
  "Its command and its settings are in place.": "它的命令和设置均已就绪。",
  "Its command needs {path}, which is gone.": "它的命令需要{path}，但该路径已不存在。",
  "Its address is not a URL.": "它的地址不是 URL。",
  "Correct its settings.": "请修正它的设置。",
  "It names `{name}`, which is not installed.": "它包含未安装的 `{name}`。",
  "Install that, or take it out of the profile.": "请安装它，或把它从方案中移除。",
  "The entry `{name}` in {file}: {+drift}": "{file}中的条目 `{name}`：{drift}",
  "Correct that in an editor.": "请在编辑器中修正。",
  "Quit it and open it again.": "请退出后重新打开。",
  "It is not connected.": "未连接。",
  "Its entries lead to Plugyard.": "它的条目指向 Plugyard。",
};
