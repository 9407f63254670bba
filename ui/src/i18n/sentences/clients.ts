import type { Catalogue } from "@/text/catalogue";

/** AI clients' files, profiles, the HTTP endpoint and catalogs. */
export const clients: Catalogue = {
  "Restart {client}: its tools have changed, and it has not asked for them again.":
    "请重启{client}：工具已变更，但它尚未重新获取。",
  "{count} tools is over {client}'s limit of {limit}.": "{count}个工具超出了{client}的上限（{limit}个）。",
  "Give it a profile with fewer, or a compact one.": "请为它指定工具较少的方案或精简方案。",
  "Restart {client} for this to take effect.": "重启{client}后生效。",
  "{client} was not found on this computer.": "本机上未找到{client}。",
  "It will read this file once it is installed.": "安装后它会读取此文件。",
  "{client} also has `{name}` by itself, and so gets its tools twice.":
    "{client}自己也配置了 `{name}`，因此会重复获得它的工具。",
  "One entry for each plugin avoids that.": "为每个插件各用一个条目即可避免。",
  "{client} gets no tools of `{name}`: its profile, `{profile}`, leaves that plugin out.":
    "{client}不会获得 `{name}` 的任何工具：它的方案 `{profile}` 不含该插件。",
  "`{name}` in {file} keeps its own profile, `{profile}`.":
    "{file}中的 `{name}` 保留自己的方案 `{profile}`。",
  "The client's profile, `{profile}`, does not limit it.": "客户端的方案 `{profile}` 未对它生效。",
  "You have another profile named `{name}`, which stays.": "你已有另一个名为 `{name}` 的方案，它将保持不变。",
  "This one is not added.": "此方案不会被添加。",
  "Plugyard keeps a backup of {client}'s own entry `{name}` until you restore or forget it.":
    "Plugyard 会保留{client}原有条目 `{name}` 的备份，直到你恢复或丢弃它。",
  "Plugyard keeps no backup of a removed entry named `{name}`.":
    "Plugyard 没有名为 `{name}` 的已移除条目的备份。",
  "`{name}` comes back as it was when you adopted it, with the settings and secrets that it had then.":
    "`{name}` 将恢复为接管时的样子，设置和凭据也是当时的。",
  "You have changed a secret of `{name}` since it was adopted, so its entry is written anew, with the present one as plain text.":
    "接管之后你更改过 `{name}` 的凭据，因此会重新写入它的条目，其中以明文包含当前的凭据。",
  "Git tracks {file}, and the original of `{name}` holds a secret, so it is not written there.":
    "{file}受 git 跟踪，而 `{name}` 的原有条目含有凭据，因此不会写入。",
  "Have git stop tracking that file, and undo again.": "请让 git 停止跟踪该文件，然后再次撤销。",
  "Plugyard keeps the backup.": "Plugyard 会保留备份。",
  "{file} can be committed to git, so the secrets of `{name}` are not written there.":
    "{file}可能被提交到 git，因此不会把 `{name}` 的凭据写入其中。",
  "Set {names} in the environment that {client} starts in.": "请在启动{client}的环境中设置{names}。",
  "{client} has an entry `{name}` of its own.": "{client}已有自己的条目 `{name}`。",
  "Rename or remove that entry.": "请重命名或移除该条目。",
  "No plugin is switched on, so there is no entry to add.": "没有已开启的插件，因此没有可添加的条目。",
  "It has been changed or removed in {client} since, and stays so.":
    "它此后已在{client}中被修改或移除，将保持现状。",
  "It looks for Plugyard on a PATH that the client may not have.":
    "它通过 PATH 查找 Plugyard，而客户端的 PATH 中可能没有。",
  "Its command, {command}, is gone.": "它的命令{command}已不存在。",
  "It no longer leads to Plugyard.": "它已不再指向 Plugyard。",
  "It is gone, and so is what it served.": "它已不存在，它所提供的内容也已不存在。",
  "It is gone from the file.": "它已不在该文件中。",
  "Its plugin, `{name}`, is not installed.": "它的插件 `{name}` 未安装。",
  "Its profile, `{name}`, is gone.": "它的方案 `{name}` 已不存在。",
  "{client} gets every tool of its profile's plugins.": "{client}将获得其方案中各插件的所有工具。",
  "{client} has an entry of that name already.": "{client}已有同名的条目。",
  "{client} cannot reach a server over WebSocket.": "{client}无法通过 WebSocket 连接服务器。",
  "{client} cannot start a server that listens on a local port.": "{client}无法启动监听本地端口的服务器。",
  "`{name}` still uses files in {folder}, so keep that folder.":
    "`{name}` 仍在使用{folder}中的文件，请保留该文件夹。",
  "Fill in the keys of `{name}` where it says YOUR_…_HERE.":
    "请在标有 YOUR_…_HERE 的位置填写 `{name}` 的密钥。",
  "`{name}` must be signed in again, in each client.": "`{name}` 需要在每个客户端中重新登录。",
  "{file} is read-only.": "{file}是只读的。",
  "{file} was left as it is: {?cause}.": "未改动{file}：{cause}。",
  "Correct that in an editor, then try again.": "请在编辑器中修正，然后重试。",
  "There is a profile named `{name}` already.": "已有名为 `{name}` 的方案。",
  "There is no profile named `{name}`.": "没有名为 `{name}` 的方案。",
  "Choose another name.": "请换一个名称。",
  "Choose another name, or change that one.": "请换一个名称，或修改已有的那个。",
  "`{name}` already has a token.": "`{name}` 已有令牌。",
  "Choose another name, or remove that token first.": "请换一个名称，或先吊销该令牌。",
  "Port {port} cannot be used: {error}.": "无法使用端口{port}：{error}。",
  "Choose another port, or end the program that has this one.": "请换一个端口，或结束占用它的程序。",
  "The catalog's index was refused: the key {id} has not signed it as it is.":
    "已拒绝插件源的索引：公钥{id}并未为当前内容签名。",
  "The catalog's index was refused: {?cause}.": "已拒绝插件源的索引：{cause}。",
  "it has expired, at {time}": "它已于{time}过期",
  "it belongs to another catalog, `{name}`": "它属于另一个插件源 `{name}`",
  "it is replayed: its counter, {counter}, is not above {last}":
    "它是重放的旧索引，计数{counter}不大于{last}",
  "If it stays so, tell whoever publishes the catalog.": "如果问题依旧，请告知插件源的发布者。",
  "Ask whoever publishes the catalog for a new index.": "请向插件源的发布者索取新的索引。",
  "Its index has expired, so newer versions may be held back.": "它的索引已过期，可能缺少较新的版本。",
  "Its catalog's index has expired, so this may not be the latest version.":
    "其插件源的索引已过期，这可能不是最新版本。",
  "There is a catalog `{name}` already, of that name or in that place.":
    "已有名称或位置相同的插件源 `{name}`。",
  "There is no file {file}.": "文件{file}不存在。",
  "Check the catalog's folder.": "请检查插件源的文件夹。",
  "The registry could not be copied: {?cause}.": "无法复制 MCP Registry：{cause}。",
  "it answered {status}": "它返回了{status}",
  "It goes on from where it stopped.": "下次会从中断处继续。",
};
