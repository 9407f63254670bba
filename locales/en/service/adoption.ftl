### Adopting the clients' own servers, and changing how an imported plugin starts.

adopt_stays = This server stays as it is in {$client}. {$reason}
adopt_switched_off = This server is switched off in {$client}.
adopt_overridden = Git tracks {$file}, so it is unchanged. Your own entries for that project take its servers' place.
adopt_no_file = There is no file {$file}.
adopt_no_servers = {$file} names no server in a way that Plugyard can edit.
adopt_allow_one = More permissions can be given to one confined server at a time.
adopt_needs_value = `{$name}` cannot be tried without a value for {$setting}.
adopt_changed = `{$name}` has changed in {$file} since the review, and stays as it is.
next_adopt_name_file = Name an AI client's configuration file.
next_adopt_only = Name it with `--only NAME`.
    .window = Choose one server.
next_adopt_again = Adopt it again.
next_adopt_open_project = Open this project in Claude Code once, and adopt again. Plugyard can then put an entry in your own settings for it.

relaunch_new_review = An earlier Plugyard imported it. A new review can have it work as it does without Plugyard.
relaunch_remote = `{$name}` runs on another computer.
relaunch_container = `{$name}` runs in a container, so it has no other mode.
relaunch_not_imported = `{$name}` comes with a manifest or a package of its own, which says how it starts.
relaunch_unusable = The plugin could not start that way: {$cause}.
relaunch_not_a_folder = The working folder `{$typed}` is not a folder.
relaunch_variable_used = {$name} is used in the arguments or in another variable.
relaunch_variable_name = A variable needs a name without spaces or `=`.
relaunch_is_setting = {$name} is one of the plugin's settings already.
relaunch_no_variable = The plugin has no variable {$name}.
next_relaunch_settings = Change its settings instead.
next_relaunch_container = Change its arguments to open more or less to the container.
next_relaunch_own_manifest = Change its settings, or change that manifest and install it again.
next_relaunch_correct = Correct its arguments or variables.
next_relaunch_folder = Choose a folder that exists.
next_relaunch_remove_uses = Take it out there too.
next_relaunch_correct_name = Correct its name.
next_relaunch_that_setting = Change that setting instead.
next_relaunch_see_variables = See its variables in its settings.
