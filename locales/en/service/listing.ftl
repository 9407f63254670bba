### Why a tool, prompt or resource is kept from clients. Each is shown beside its name.

listing_repeated = It is listed twice.
listing_lacks_key = Its definition has no `{$key}`.
listing_malformed = Its definition is malformed: {$cause}.
listing_input_not_object = Its `inputSchema` is not a schema of type `object`.
listing_not_a_schema = `{$path}` is not a schema.
listing_not_a_type = `{$path}` is not a JSON type.
listing_not_names = `{$path}` is not a list of names.
listing_not_a_list = `{$path}` is not a list.
listing_not_an_object = `{$path}` is not an object.
listing_header_invalid = Its `x-mcp-header` is not a header name.
listing_header_repeated = Its `x-mcp-header` is used twice.
listing_header_misplaced = Its `x-mcp-header` is not on a plain property.
listing_header_not_scalar = Its `x-mcp-header` is not on a string, an integer or a boolean.
