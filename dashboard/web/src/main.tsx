import "uplot/dist/uPlot.min.css";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/parts.css";
import "./styles/controls.css";
import "./styles/code.css";
import "./styles/charts.css";
import "./styles/views.css";

import { render } from "preact";

import { App } from "./app";

render(<App />, document.body);
