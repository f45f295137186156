import { render } from "preact";

render(<h1>uir oracle</h1>, document.body);
