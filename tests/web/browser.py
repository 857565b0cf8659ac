"""Debian's Chromium, without a window."""
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from site_harness import eventually


class Browser(webdriver.Chrome):
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in ("headless disable-gpu disable-quic no-first-run disable-background-networking disable-sync "
                     "disable-component-update no-proxy-server mute-audio window-size=1280,800").split():
            options.add_argument("--" + flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        super().__init__(service=Service(shutil.which("chromedriver")), options=options)

    def visit(self, link):
        self.get("about:blank")
        self.get(link)

    def find(self, selector):
        return eventually(lambda: self.find_elements(By.CSS_SELECTOR, selector))[0]

    def text(self, selector):
        return self.execute_script("return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
                                   ".join('\\n')", selector)

    def await_text(self, selector, words):
        try:
            return eventually(lambda: words in (text := self.text(selector)) and text)
        except AssertionError:
            raise AssertionError(f"{selector} never had {words!r}, and the page says {self.text('body')!r}")

    def press(self, label):
        eventually(lambda: self.execute_script(
            "const found = [...document.querySelectorAll('button')]"
            ".find(b => b.firstChild?.textContent === arguments[0]);"
            "found?.click(); return Boolean(found)", label))

    def join(self, link, name):
        self.visit(link)
        field = self.find("#name")
        field.clear()
        field.send_keys(name + "\n")

    def write(self, sql):
        self.find(".CodeMirror")
        eventually(lambda: self.text(".query .primary") == "Run")
        self.execute_script("document.querySelector('.CodeMirror').CodeMirror.setValue(arguments[0])", sql)

    def query(self, sql):
        self.write(sql)
        self.press("Run")
        eventually(lambda: self.text(".query .primary") == "Run")
        return self.text(".answers")

    def pixels(self, selector):
        """The count of a canvas's colours, and a sum that depends on each pixel and its place."""
        return tuple(self.execute_script("""
            const canvas = document.querySelector(arguments[0]), colours = new Set();
            if (!canvas) return [0, 0];
            const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
            let sum = 0;
            for (let i = 0; i < data.length; i += 4) {
                const rgb = data[i] << 16 | data[i + 1] << 8 | data[i + 2];
                colours.add(rgb);
                sum += rgb * (1 + i / 4 % 97);
            }
            return [colours.size, sum]""", selector))

    def faults(self):
        """Exceptions and breaches of the content security policy."""
        return [entry["message"] for entry in self.get_log("browser") if entry["source"] != "network"]
