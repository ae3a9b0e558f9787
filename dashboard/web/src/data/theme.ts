import { Signal } from "./signal";

const THEME_KEY = "unrest-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export const isDark = new Signal(false);

function applyTheme(): void {
  const chosen = localStorage.getItem(THEME_KEY);
  const dark = chosen === null ? systemIsDark.matches : chosen === "dark";
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  isDark.set(dark);
}

/** Going back to the system's theme also means following it again. */
export function switchTheme(): void {
  if (isDark.value === systemIsDark.matches) localStorage.setItem(THEME_KEY, isDark.value ? "light" : "dark");
  else localStorage.removeItem(THEME_KEY);
  applyTheme();
}

systemIsDark.addEventListener("change", applyTheme);
applyTheme();
