palette_open = 搜索
palette_placeholder = 搜索插件、页面和操作
palette_results = 搜索结果
palette_section_screens = 前往
palette_section_actions = 操作
palette_section_plugins = 已安装的插件
palette_section_catalog = 插件源
palette_catalog = 在插件源中搜索“{$query}”
palette_language = 语言：{$language}
palette_switching = 正在切换语言…
palette_more = 还有 {GROUPED($count)} 项，继续输入可缩小范围。
palette_keys = ↑↓ 选择 · Enter 执行 · Esc 关闭
palette_enable_label = 启用 {$name}
palette_enable_doing = 正在启用 {$name}…
palette_enable_done = {$name} 已对客户端可用
palette_disable_label = 停用 {$name}
palette_disable_doing = 正在停用 {$name}…
palette_disable_done = {$name} 已停用
palette_start_label = 启动 {$name}
palette_start_doing = 正在启动 {$name}…
palette_start_done = {$name} 已启动
palette_stop_label = 停止 {$name}
palette_stop_doing = 正在停止 {$name}…
palette_stop_done = {$name} 已停止
palette_restart_label = 重启 {$name}
palette_restart_doing = 正在重启 {$name}…
palette_restart_done = {$name} 已重启

shortcuts_title = 键盘快捷键
shortcuts_palette = 搜索与命令
shortcuts_paste = 从剪贴板添加
shortcuts_filter = 筛选当前页面
shortcuts_held = 转到弹出的请求
shortcuts_close = 关闭窗口

install_link_title = 有链接请求添加插件
install_link_text = 请确认这个链接是你自己打开的，再继续。
install_link_kind_catalog = 来自你的插件源
install_link_kind_package = 软件包
install_link_kind_url = 来自此地址
install_link_kind_inline = 链接中自带配置的服务器
install_link_contacts = 审核时将连接
install_link_may_contact = 审核时可能连接
install_link_host_of_catalog = 插件源指定的下载来源
install_link_host_of_package = 你的软件包仓库
install_link_host_of_url = 该地址
install_link_host_of_inline = 它所运行的软件包的来源
install_link_not_yet = 目前尚未获取任何内容
install_link_next = 点击“继续”将打开审核。在你批准之前，不会安装或运行任何内容。
install_link_refused = 无法打开此链接
install_link_nothing_fetched = 未获取任何内容。

drop_title = 松开即可审核
drop_text = 可以是插件、插件包、文件夹或客户端的配置。在你批准之前，不会运行任何内容。

desktop_title = 桌面
desktop_language_label = 语言
desktop_language_text = 用于此窗口、托盘和通知。
desktop_language_system = 跟随系统
desktop_login_label = 登录时启动
desktop_login_text = Plugyard 在后台启动，不显示窗口；自动启动的插件随之启动。
desktop_notifications_label = 通知
desktop_notifications_text = 有事需要你决定时通知你，例如主机被拦截、文件被拒绝访问或有可用更新。插件获得新权限时始终会通知。

login_offer_title = 要在登录时启动 Plugyard 吗？
login_offer_text = 这样，自动启动的插件在客户端调用前就已就绪。以后可在“设置”中更改。
login_offer_decline = 不用了

outage_gone = Plugyard 服务已断开，正在重新连接…
outage_over = Plugyard 服务已恢复
outage_upgraded = 版本不一致。如果你刚刚升级过，请重启 Plugyard。
outage_restart = 重启 Plugyard

log_view_filter = 筛选日志
log_view_lines = 共 {GROUPED($count)} 行
log_view_last = 最近 {GROUPED($count)} 行
log_view_matching = {GROUPED($found)} / {GROUPED($count)} 行
log_view_no_match = 筛选范围是保留的全部日志。
log_view_newest = 最新

install_as_title = 以其他名称安装

update_from_title = 从其他来源更新
update_from_text = 可以是文件、地址或指定版本。更新前你会先审核变更。
update_from_note = 路径、URL、npm:PACKAGE@VERSION 或 pypi:PACKAGE==VERSION。
update_from_action = 选择来源…
