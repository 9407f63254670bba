### How another tool's format was read. The English of a note is part of a plan's digest, so rewording one changes digests.

import_refused = Plugyard cannot import this: {$cause}.
import_is_plugyard = This entry already leads to Plugyard, so there is nothing to import.
import_starts_plugyard = its command would start Plugyard itself
import_pasted_text = the pasted text
import_too_large = it is larger than the limit of 32 MiB
import_option_as_written = As it is written

import_needs_package_files = It needs its package's files, and this source has none.

import_command_empty = its command is empty
import_registry_variable = its variable {$name} cannot be pinned; remove it, and put registry settings in your own configuration
import_command_unclosed_quote = its command has a quote that is never closed
import_note_pinned = Its package is pinned and installed by Plugyard, rather than run through {$program}.

import_line_unclosed_quote = a quote in the command is never closed
import_line_several_commands = this is several commands, and Plugyard uses no shell; paste the one that starts the server
import_line_add_json_incomplete = `mcp add-json` needs a name and an entry
import_line_add_incomplete = `mcp add` needs a name, and a command or a URL
import_line_adds_nothing = this `{$client}` command adds no MCP server
import_entry_damaged = its entry is damaged: {$cause}
import_line_unknown_flag = `{$flag}` is not a flag of `mcp add` that Plugyard knows; remove it

import_link_empty = this link holds no server; copy the whole link
import_link_damaged = the link's `config` is damaged; copy the whole link

import_not_an_entry = it is not an entry with a `command` or a `url`
import_part_of_client = it is part of its client, not a server that another program can start
import_unknown_transport = its type, `{$word}`, is not a transport of MCP
import_from_extension = an extension of its client provides it, so it has no command here
import_no_command_or_url = it has neither a `command` nor a `url`
import_no_command = it has no `command`
import_no_url = it has no `url`
import_env_file_outside = it reads an `envFile` from outside its project; move those variables into `env`
import_option_bridge = Through mcp-remote, as it is written
import_option_direct = Straight to the remote server
import_note_direct = Plugyard connects to it directly, without mcp-remote.
import_note_env_file_missing = Its variables from {$file} are missing, as there is no such file.
import_note_env_file_copied = Its variables were copied from {$file}.
import_note_secret_dropped = Its client secret or inline token is not carried over. `plugyard login` asks for what it needs.
import_note_byte_limit = Its limit of {$bytes} bytes is not carried over: Plugyard limits output in tokens.
import_note_instructions = Its file has instructions for the model, which Plugyard does not pass on: {$instructions}
import_note_tool_list = Its `{$list}` applies only in its client. Plugyard has a switch for each tool.

import_path_missing = It needs {$path}, which is not on this computer.
import_folder_unknown = It runs {$code}, and nothing says from which folder.
import_file_not_packaged = It runs {$path}, which is not among its files.

import_note_file_only = It may change {$path} but not the folder around it, so saving may fail. A folder of its own avoids that.

import_pyproject_missing = It needs its pyproject.toml, which is not among its files.
import_pyproject_incomplete = its pyproject.toml has no [project]
import_note_pyproject = Its dependencies are pinned from its pyproject.toml as that is now; its uv.lock is not read.

import_bundle_no_server = it has no `server`
import_bundle_no_launch = it has neither `mcp_config` nor `entry_point`
import_bundle_no_command = its `mcp_config` has no `command`

import_package_too_new = The package's `apiVersion`, {$version}, is not one that this Plugyard reads.
import_nested_bundle = This file is a bundle. Install it by itself.
import_file_unreadable = This file cannot be read: {$problem}.
import_file_missing = The manifest names this file, which is not in the package.
import_defined_twice = This server is defined a second time, differently. The first definition is taken.
import_part_hooks = Hooks are commands for a client to run, not MCP servers, so they are never run.
import_part_skills = Skills are instructions for a client, not MCP servers.
import_part_commands = Commands are prompts for a client, not MCP servers.
import_part_agents = Agents belong to a client, and are not MCP servers.
import_part_prompts = These prompts belong to a client, and are not MCP servers.
import_part_themes = Themes belong to a client, and are not MCP servers.
import_part_apps = Apps are connectors of a client, not MCP servers.
import_part_language_servers = Language servers are not MCP servers, so they are never run.
import_part_sidecar = A Reasonix sidecar speaks another protocol and expects full trust, so it is never run.

import_rnix_undefined = no mcp.yaml defines it, in the project or in ~/.config/rnix

import_row_unreadable = This row is not a server.json.
import_row_deleted = The registry has deleted it, as it does with spam and malware.
import_row_superseded = Version {$version} is not the latest in this file.
import_note_deprecated = Its publisher has marked it as deprecated.
import_note_not_offered = Not offered: {$cause}.
import_two_causes = {$first}; {$second}
import_row_empty = it lists neither a package nor a remote address
import_remote_unknown_type = its remote's type, `{$word}`, is not known
import_remote_no_url = its remote has no `url`
import_option_remote = The remote server at {$url}

import_header_unnamed = one of its headers has no `name`

import_no_local_address = its package listens on a local port, but has no `http://localhost:PORT` address

import_package_unnamed = one of its packages has no `identifier`
import_variable_unnamed = one of its environment variables has no `name`
import_local_port_unsupported = its {$kind} package listens on a local port ({$word}), which Plugyard supports for npm and PyPI only
import_unknown_package_type = its package is of the type `{$kind}`, which Plugyard cannot install
import_bundle_no_hash = its bundle has no valid `fileSha256` to check it by
import_bundle_other_platform = its bundle {$file} is for another kind of computer
import_note_bad_version = `{$unfilled}` is not a version, so the latest is taken.
import_note_no_version = `{$id}` names no version, so the latest is taken.
import_note_other_registry = It names the registry {$other}. Plugyard uses the one that your package manager is set up with.
import_option_npm = {$id}, from npm
import_option_pypi = {$id}, from PyPI
import_option_docker = {$id}, in your own docker
import_option_dnx = {$id}, through your own dnx
import_option_local_port = {$label}, on a local port
import_option_bundle = The bundle {$file}
