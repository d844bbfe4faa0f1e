"""Calls the three tools of a debug build as Android's rules do, but in the protocol's JSON form."""

def _run(ctx, tool, inputs, name, flag, words):
    output = ctx.actions.declare_file(name)
    arguments = ctx.actions.args().use_param_file("@%s", use_always = True).set_param_file_format("multiline")
    ctx.actions.run(
        executable = tool,
        arguments = ["--worker_protocol=json", arguments.add_all(words).add(flag, output)],
        inputs = inputs,
        outputs = [output],
        execution_requirements = {"requires-worker-protocol": "json", "supports-workers": "1"},
    )
    return output

def _android_steps(ctx):
    platform, archives = ctx.file.platform, []
    classpath = [word for jar in ctx.files.jars for word in ["--classpath_entry", jar]]
    for jar in ctx.files.jars:
        words = ["--input", jar, "--bootclasspath_entry", platform] + classpath
        desugared = _run(ctx, ctx.executable._desugar, ctx.files.jars + [platform], "8-" + jar.basename, "--output", words)
        words = ["--input_jar", desugared]
        archives.append(_run(ctx, ctx.executable._dexbuilder, [desugared], jar.basename + ".zip", "--output_zip", words))
    words = ["--multidex", "minimal"] + [word for archive in archives for word in ["--input", archive]]
    merged = _run(ctx, ctx.executable._dexmerger, archives, ctx.label.name + ".zip", "--output", words)
    return [DefaultInfo(files = depset([merged]))]

android_steps = rule(
    implementation = _android_steps,
    attrs = {
        "jars": attr.label_list(allow_files = True),
        "platform": attr.label(allow_single_file = True),
    } | {
        "_" + name: attr.label(default = "@cortado//:" + name, executable = True, cfg = "exec")
        for name in ["desugar", "dexbuilder", "dexmerger"]
    },
)
