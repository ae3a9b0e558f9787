import { render } from "preact";

render(<a href="api/v1/openapi.json">The JSON API</a>, document.body);
