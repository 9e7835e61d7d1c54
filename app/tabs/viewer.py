"""The 3D view of a home."""

import gradio as gr


def viewer(elem_id: str) -> gr.Model3D:
    # CSS hides it while it is empty. Given `visible` and a value in one update, Gradio never draws the canvas.
    return gr.Model3D(
        show_label=False,
        interactive=False,
        height=520,
        camera_position=(70, 35, None),
        elem_id=elem_id,
        elem_classes="viewer",
    )
