### Checks for updates and for changed files. Most of these are shown beside the plugin's name.

updates_available = Version {$version} is available.
updates_current = The plugin is up to date, at version {$version}.
updates_current_by_old_catalog = The plugin is up to date, at version {$version}, going by an earlier copy of its catalog. {$problem}
updates_held = The plugin is held at version {$version}.
updates_no_source = The plugin has no source with versions.
updates_change_tools = This update of `{$name}` changes its tools, which needs your approval.
updates_tools_changed = Its tools have changed, and wait for your review.
updates_notify_available = {$name} {$version} is available. Review the update in Plugyard.
updates_notify_stopped = The automatic update of {$name} has stopped. {$cause}
updates_file_missing = {$path} is missing
updates_file_added = {$path} was added
updates_file_changed = {$path} has changed
