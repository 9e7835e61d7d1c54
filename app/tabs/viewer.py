"""The 3D view of a home."""

import gradio as gr


def viewer(elem_id: str) -> gr.Model3D:
    # Gradio never draws the canvas if a first value is applied twice, as it is beside `visible`. So CSS hides it.
    return gr.Model3D(
        show_label=False,
        interactive=False,
        height=520,
        camera_position=(70, 35, None),
        elem_id=elem_id,
        elem_classes="viewer",
    )
