"""The binary under another name, which is how it knows what tool to act as."""

def _named_tool(ctx):
    link = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = link, target_file = ctx.file._cortado, is_executable = True)
    return [DefaultInfo(executable = link)]

named_tool = rule(
    implementation = _named_tool,
    attrs = {"_cortado": attr.label(default = ":cortado", allow_single_file = True)},
    executable = True,
)
