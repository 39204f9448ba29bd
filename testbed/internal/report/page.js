
"use strict";

for (const view of document.querySelectorAll(".view")) {
    const find = (selector) => view.querySelector(selector);
    const left = find("select.left"), right = find("select.right"), errors = find("[type=checkbox]");
    const range = find("[type=range]"), truth = find("img.left").src;
    // The options on the right hold each picture. Those on the left are the truth, and then the same.
    const picture = (number) => right.options[number].dataset[errors.checked ? "errors" : "picture"];
    const show = () => {
        find("img.left").src = left.selectedIndex ? picture(left.selectedIndex - 1) : truth;
        find("img.right").src = picture(right.selectedIndex);
    };
    const slide = () => find(".slider").style.setProperty("--at", range.value + "%");
    view.addEventListener("change", show);
    range.addEventListener("input", slide);
    show();
    slide();
}

for (const scene of document.querySelectorAll(".scene")) {
    const choose = (number) => {
        for (const other of scene.querySelectorAll("[data-setting]")) {
            other.classList.toggle("chosen", Number(other.dataset.setting) === number);
        }
        for (const select of scene.querySelectorAll("select.right")) {
            select.selectedIndex = number;
            select.dispatchEvent(new Event("change", {bubbles: true}));
        }
    };
    scene.addEventListener("click", (event) => {
        const target = event.target.closest("[data-setting]");
        if (target) choose(Number(target.dataset.setting));
    });
    choose(scene.querySelector("select.right").selectedIndex);
}
