### The tray icon and its menu.

tray_service_stopped = The service is not running
tray_no_plugins = No plugins yet
tray_counts = {$available} available, {$running} running
tray_start_service = Start the service
tray_switches = Available to clients
tray_open = Open Plugyard
tray_quit = Quit (plugins keep running)

tray_failed = {$plugin}: Failed
tray_needs_setup = {$plugin}: Needs setup
tray_locked = {$plugin}: Secrets locked
tray_needs_sign_in = {$plugin}: Needs sign-in
tray_blocked_host = {$plugin}: Wants to reach a host
tray_blocked_file = {$plugin}: Wants to use a file
tray_blocked_port = {$plugin}: Wants to open a port
tray_tools_changed = {$plugin}: Tools changed
tray_withdrawn = {$plugin}: Withdrawn
tray_update = {$plugin}: Update available
