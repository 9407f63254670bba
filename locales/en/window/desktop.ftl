### The window's frame: the palette, shortcuts, links and notices.

palette_open = Search
palette_placeholder = Search plugins, screens and actions
palette_results = Results
palette_section_screens = Go to
palette_section_actions = Actions
palette_section_plugins = Installed plugins
palette_section_catalog = Catalog
palette_catalog = Search the catalog for “{$query}”
palette_language = Language: {$language}
palette_switching = Changing the language…
palette_more = {GROUPED($count)} more. Type to narrow them down.
palette_keys = ↑↓ to choose · Enter to go · Esc to close
palette_enable_label = Enable {$name}
palette_enable_doing = Enabling {$name}…
palette_enable_done = {$name} is available to clients
palette_disable_label = Disable {$name}
palette_disable_doing = Disabling {$name}…
palette_disable_done = {$name} is off
palette_start_label = Start {$name}
palette_start_doing = Starting {$name}…
palette_start_done = {$name} has started
palette_stop_label = Stop {$name}
palette_stop_doing = Stopping {$name}…
palette_stop_done = {$name} has stopped
palette_restart_label = Restart {$name}
palette_restart_doing = Restarting {$name}…
palette_restart_done = {$name} has restarted

shortcuts_title = Keyboard shortcuts
shortcuts_palette = Search and commands
shortcuts_paste = Add from the clipboard
shortcuts_filter = Filter this screen
shortcuts_held = Go to the request that waits for your answer
shortcuts_close = Close the window

install_link_title = A link wants to add a plugin
install_link_text = Continue only if you opened this link yourself.
install_link_kind_catalog = From your catalogs
install_link_kind_package = The package
install_link_kind_url = From this address
install_link_kind_inline = A server that the link itself describes
install_link_contacts = The review will contact
install_link_may_contact = The review may contact
install_link_host_of_catalog = The source that the catalog names
install_link_host_of_package = Your package registry
install_link_host_of_url = That address
install_link_host_of_inline = The source of the package that it runs
install_link_not_yet = Nothing has been fetched yet
install_link_next = Continue opens the review. Nothing runs until you approve it there.
install_link_refused = This link cannot be opened
install_link_nothing_fetched = Nothing was fetched.

drop_title = Drop to review
drop_text = A plugin, a bundle, a folder or a client’s settings. Nothing runs until you have approved it.

desktop_title = Desktop
desktop_language_label = Language
desktop_language_text = For this window, the tray and notifications.
desktop_language_system = System
desktop_login_label = Start at login
desktop_login_text = Plugyard starts with no window, and your auto-start plugins with it.
desktop_notifications_label = Notifications
desktop_notifications_text = For what needs your decision, such as a blocked host, a refused file or an update. A plugin’s new permission is always notified.

login_offer_title = Start Plugyard when you log in?
login_offer_text = Auto-start plugins are then ready before a client asks. You can change this in Settings.
login_offer_decline = No thanks

outage_gone = The Plugyard service went away. Reconnecting…
outage_over = The Plugyard service is back
outage_upgraded = The versions do not match. If you have just upgraded, restart Plugyard.
outage_restart = Restart Plugyard

log_view_filter = Filter the log
log_view_lines = {$count ->
    [one] {GROUPED($count)} line
   *[other] {GROUPED($count)} lines
}
log_view_last = The last {GROUPED($count)} lines
log_view_matching = {GROUPED($found)} of {GROUPED($count)}
log_view_no_match = The filter looks at every line that is kept.
log_view_newest = Newest

install_as_title = Install under another name

update_from_title = Update from another source
update_from_text = A file, an address or an exact version. You review what changes first.
update_from_note = A path, a URL, npm:PACKAGE@VERSION or pypi:PACKAGE==VERSION.
update_from_action = Update from…
