//! Finds the faults in a tool's schema for which a client or a model's API refuses the whole list.

use plugyard_api::{Message, message};
use serde_json::Value;

use super::headers::check_annotation;

const TYPES: [&str; 7] = ["null", "boolean", "object", "array", "number", "string", "integer"];
const MAPS_OF_SCHEMAS: [&str; 4] = ["properties", "patternProperties", "$defs", "definitions"];
const LISTS_OF_SCHEMAS: [&str; 4] = ["allOf", "anyOf", "oneOf", "prefixItems"];
const SCHEMAS: [&str; 7] = ["items", "additionalProperties", "not", "if", "then", "else", "contains"];

/// Arguments are always an object, so saying that changes nothing, and clients refuse a schema that does not.
pub fn add_object_type(tool: &mut Value) {
    if let Some(schema) = tool.get_mut("inputSchema").and_then(Value::as_object_mut)
        && schema.get("type").is_none_or(Value::is_null)
    {
        schema.insert("type".to_owned(), "object".into());
    }
}

pub fn check_tool(tool: &Value) -> Result<(), Message> {
    if tool["inputSchema"]["type"] != "object" {
        return Err(message!(listing_input_not_object));
    }
    for key in ["inputSchema", "outputSchema"].into_iter().filter(|key| !tool[key].is_null()) {
        check(&tool[key], key, true, &mut Vec::new())?;
    }
    Ok(())
}

/// `is_property` says that only `properties` lead here.
fn check(schema: &Value, path: &str, is_property: bool, headers: &mut Vec<String>) -> Result<(), Message> {
    let fields = match schema {
        Value::Object(fields) => fields,
        Value::Bool(_) => return Ok(()),
        _ => return Err(message!(listing_not_a_schema(path))),
    };
    check_annotation(schema, is_property, headers)?;
    let is_type = |kind: &Value| TYPES.iter().any(|known| kind == known);
    for (key, value) in fields {
        let (key, path) = (key.as_str(), format!("{path}.{key}"));
        let all =
            |test: &dyn Fn(&Value) -> bool| value.as_array().is_some_and(|items| items.iter().all(test));
        match (key, value) {
            ("type", _) if !is_type(value) && !all(&is_type) => {
                return Err(message!(listing_not_a_type(path)));
            }
            ("required", _) if !all(&Value::is_string) => return Err(message!(listing_not_names(path))),
            ("enum", _) if !value.is_array() => return Err(message!(listing_not_a_list(path))),
            (_, Value::Object(named)) if MAPS_OF_SCHEMAS.contains(&key) => {
                for (name, inner) in named {
                    check(inner, &format!("{path}.{name}"), is_property && key == "properties", headers)?;
                }
            }
            // Drafts before 2020-12 allow a list under `items`.
            (_, Value::Array(items)) if LISTS_OF_SCHEMAS.contains(&key) || key == "items" => {
                items.iter().try_for_each(|inner| check(inner, &path, false, headers))?;
            }
            _ if MAPS_OF_SCHEMAS.contains(&key) => return Err(message!(listing_not_an_object(path))),
            _ if LISTS_OF_SCHEMAS.contains(&key) => return Err(message!(listing_not_a_list(path))),
            _ if SCHEMAS.contains(&key) => check(value, &path, false, headers)?,
            _ => {}
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn with_property(property: Value) -> Result<(), Message> {
        check_tool(&json!({"inputSchema": {"type": "object", "properties": {"a": property}}}))
    }

    #[test]
    fn a_fault_is_named_by_its_path() {
        let fault = with_property(json!({"type": "array", "items": {"type": "text"}}));
        assert_eq!(
            fault.unwrap_err().to_string(),
            "`inputSchema.properties.a.items.type` is not a JSON type."
        );
        assert!(with_property(json!({"type": "string", "required": true})).is_err());
        assert!(with_property(json!({"type": "number", "x-mcp-header": "A"})).is_err());
    }

    #[test]
    fn keywords_as_data_or_as_names_are_no_fault() {
        let property = json!({
            "type": ["object", "null"],
            "default": {"type": 5},
            "properties": {"type": {"$ref": "#/$defs/x"}, "required": true},
        });
        assert_eq!(with_property(property), Ok(()));
    }
}
