import type { Catalogue } from "@/text/catalogue";

/** Projects' files, and new plans for imported plugins. */
export const adoption: Catalogue = {
  "Git tracks {file}, and an entry that leads to Plugyard would not work on a teammate's computer.":
    "{file}受 Git 跟踪，而指向 Plugyard 的条目在队友的电脑上无法使用。",
  "Put the entry in your own settings of {client}, or have git stop tracking this file.":
    "请把该条目放进你自己的{client}设置，或让 Git 不再跟踪此文件。",
  "Then try again.": "然后重试。",
  "Open this project in Claude Code once, and adopt again.":
    "请先在 Claude Code 中打开一次此项目，再重新接管。",
  "Plugyard can then put an entry in your own settings for it.":
    "之后 Plugyard 就能在你自己的设置中为它添加条目。",
  "Do not commit {file}: Plugyard's entries in it work only on this computer.":
    "请勿提交{file}：其中 Plugyard 的条目只在本机有效。",
  "Git tracks {file}, so it is unchanged.": "{file}受 Git 跟踪，因此未作更改。",
  "Your own entries for that project take its servers' place.": "你为该项目设置的条目会取代其中的服务器。",
  "There is no file {file}.": "文件{file}不存在。",
  "{file} names no server in a way that Plugyard can edit.": "{file}中没有 Plugyard 能编辑的服务器。",
  "Name an AI client's configuration file.": "请指定 AI 客户端的配置文件。",
  "Its calls are being refused.": "它的调用正被拒绝。",
  "Allow or decline that in Plugyard, or with `plugyard blocked {name}`.":
    "请在 Plugyard 中或用 `plugyard blocked {name}` 允许或拒绝。",
  "An earlier Plugyard imported it.": "它由旧版 Plugyard 导入。",
  "A new review can have it work as it does without Plugyard.":
    "重新审核后，它可以像不经过 Plugyard 时一样工作。",
  "Look at it in Plugyard, or with `plugyard adopt --again --only {name}`.":
    "请在 Plugyard 中或用 `plugyard adopt --again --only {name}` 查看。",
  "It gets the variable {variable}.": "新增变量{variable}。",
  "It loses the variable {variable}.": "移除变量{variable}。",
  "Each client gets a session of its own.": "每个客户端各有独立的会话。",
  "Its calls no longer have a time limit.": "它的调用不再有时间限制。",
  "Changed how it starts.": "已更改它的启动方式。",
  "It could not start that way: {cause}.": "它无法这样启动：{cause}。",
  "Correct its arguments or variables.": "请修正它的参数或变量。",
  "The working folder `{folder}` is not a folder.": "工作文件夹 `{folder}` 不是文件夹。",
  "{name} is used in the arguments or in another variable.": "参数或其他变量中用到了{name}。",
  "Take it out there too.": "请同时在那里移除它。",
  "A variable needs a name without spaces or `=`.": "变量名不能为空，也不能含有空格或 `=`。",
  "Correct its name.": "请修正它的名称。",
  "{name} is one of its settings already.": "{name}已经是它的一项设置。",
  "Change that setting instead.": "请改为更改该设置。",
};
