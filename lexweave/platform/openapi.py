"""What the OpenAPI document says beyond the serializers: errors, and the results of jobs."""

from typing import Any

from lexweave.pages.error_codes import CODES
from lexweave.platform.job_results import RESULTS, TEXT, Schema

JSON = "application/json"
MULTIPART = "multipart/form-data"
ERROR = {
    "type": "object",
    "properties": {
        "detail": {**TEXT, "description": "The cause, for people."},
        "code": {
            "description": f"One of {', '.join(CODES)}. A list holds the messages on a field of that name.",
            "oneOf": [TEXT, {"type": "array", "items": TEXT}],
        },
    },
    "required": ["detail", "code"],
}


def describe_errors(result: Schema, **context: Any) -> Schema:
    result["components"]["schemas"]["Error"] = ERROR
    response = {"description": "A refusal or a failure.", "content": {"application/json": {"schema": _link("Error")}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            operation["responses"].setdefault("default", response)
    return result


def describe_job_results(result: Schema, **context: Any) -> Schema:
    schemas = result["components"]["schemas"]
    # A generated client takes the first that fits, so those that ask for the most come first.
    kinds = sorted(RESULTS, key=lambda kind: -len(RESULTS[kind].get("required", ())))
    names = {kind: f"{kind.title().replace('-', '')}Result" for kind in kinds}
    for kind, name in names.items():
        schemas[name] = {**RESULTS[kind], "description": f"The result of a job whose kind is {kind}."}
    for job in ("Job", "JobDetail"):
        schemas[job]["properties"]["result"] = {
            "description": "It is null until the job is done, and then has the schema that is named for its kind.",
            "anyOf": [_link(name) for name in names.values()],
            "nullable": True,
        }
    return result


def offer_one_body(result: Schema, **context: Any) -> Schema:
    """Routes take JSON and forms alike, but generators of clients stumble over one body in several media types."""
    schemas = result["components"]["schemas"]
    for operations in result["paths"].values():
        for operation in operations.values():
            content = operation.get("requestBody", {}).get("content", {})
            if JSON in content and MULTIPART in content:
                name = content[JSON]["schema"].get("$ref", "").rpartition("/")[2]
                fields = schemas.get(name, {}).get("properties", {}).values()
                has_file = any(field.get("items", field).get("format") == "binary" for field in fields)
                kept = MULTIPART if has_file else JSON
                operation["requestBody"]["content"] = {kept: content[kept]}
    return result


def describe_fractions(result: Schema, **context: Any) -> Schema:
    """Generators of clients take no enumeration of fractions, so its values go into the description."""
    for schema in result["components"]["schemas"].values():
        if schema.get("type") == "number" and "enum" in schema:
            schema["description"] = f"One of {', '.join(map(str, schema.pop('enum')))}."
    return result


def _link(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}
