### Adopted servers, and the form for how a plugin starts.

outlook_keeps = Keeps
outlook_loses = Loses
outlook_decisions = To decide
outlook_own_data = its own data
outlook_nothing = nothing
outlook_aspect_full-access = full access
outlook_aspect_container = its container
outlook_aspect_project = the open project
outlook_aspect_project-to-read = reading the open project
outlook_aspect_path = {$list}
outlook_aspect_path-to-read = reading {$list}
outlook_aspect_host = {$list}
outlook_aspect_any-host = any public host
outlook_aspect_port = port {$list}
outlook_aspect_secret = your {$list}
outlook_aspect_variable = the variables {$list}
outlook_aspect_state = what it saved in {$list}
outlook_aspect_network = the network
outlook_aspect_other-hosts = other hosts
outlook_aspect_other-files = your other files
outlook_aspect_setting = a value for {$list}
outlook_aspect_offer = whether it gets {$list}
outlook_aspect_build = its build from source
outlook_aspect_install-scripts = its install scripts
outlook_aspect_sign-in = a sign-in

refused_start_title = The sandbox blocked this while the server started
refused_start_allow = Allow and try again
refused_start_allow_named = Allow and try again: {$name}

adopt_file_action = Bring in from a file…
adopt_file_picker = Choose a client’s or a project’s configuration file

reimport_title = Review the change
reimport_refused = This change cannot be made
reimport_nothing = Nothing to change
reimport_approve = Apply
reimport_approve_full_access = Apply with full access
reimport_done = Changed
reimport_done_text = {$name} now starts as you reviewed, and is still at version {$version}.

new_review_decline = Keep as it is
new_review_hint = It stays at its version, with its settings, secrets and data, and gains nothing until you approve.

launch_form_title = How it starts
launch_form_text = You review each change before it applies. It stays at its version.
launch_form_args = Arguments
launch_form_argument = Argument {$position}
launch_form_add_argument = Add an argument
launch_form_remove_argument = Remove argument {$position}
launch_form_variables = Environment variables
launch_form_variables_note = A value that looks like a secret goes to your keychain.
launch_form_variable_name = Name of variable {$position}
launch_form_variable_value = Value of variable {$position}
launch_form_value = Value
launch_form_is_setting = Set its value in the settings above
launch_form_secret = Secret
launch_form_add_variable = Add a variable
launch_form_remove_variable = Remove variable {$position}
launch_form_repeated = Two variables are named {$name}.
launch_form_unnamed = Each variable needs a name.
launch_form_folders_project = The project that its client has open
launch_form_folders_data = Its own data folder
launch_form_folders_root = The folder of its code
launch_form_folders_other = Another folder
launch_form_folder_path = Path of the working folder
launch_form_confined_note = It gets only what its Permissions tab lists. You are asked about anything else.
launch_form_review = Review changes…
launch_form_reset = Discard
