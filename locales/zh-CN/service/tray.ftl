tray_service_stopped = 服务未运行
tray_no_plugins = 还没有插件
tray_counts = {$available} 个可用，{$running} 个运行中
tray_start_service = 启动服务
tray_switches = 对客户端可用
tray_open = 打开 Plugyard
tray_quit = 退出（插件继续运行）

tray_failed = {$plugin}：失败
tray_needs_setup = {$plugin}：待设置
tray_locked = {$plugin}：凭据已锁定
tray_needs_sign_in = {$plugin}：待登录
tray_blocked_host = {$plugin}：请求访问主机
tray_blocked_file = {$plugin}：请求访问文件
tray_blocked_port = {$plugin}：请求开放端口
tray_tools_changed = {$plugin}：工具已更改
tray_withdrawn = {$plugin}：已下架
tray_update = {$plugin}：有可用更新
