"""Compiles each jar to DEX in an action of its own, and merges the results.

An action reads only its declared inputs and has no environment, so any machine gives the same bytes.
"""

DexLibraryInfo = provider(
    doc = "The jars of a library and of all that it depends on.",
    fields = {
        "classpath": "A depset of every jar that is visible.",
        "units": "A depset of structs, each with a `jar` and the depset `classpath` that compiling it may read.",
    },
)

_REQUIREMENTS = {
    "supports-multiplex-sandboxing": "1",
    "supports-multiplex-workers": "1",
    "supports-path-mapping": "1",
    "supports-worker-cancellation": "1",
    "supports-workers": "1",
}

def _library_info(ctx):
    deps = [dep[DexLibraryInfo] for dep in ctx.attr.deps]
    classpath = depset(ctx.files.jars + ctx.files.classpath, transitive = [dep.classpath for dep in deps])
    units = [struct(jar = jar, classpath = classpath) for jar in ctx.files.jars]
    return DexLibraryInfo(classpath = classpath, units = depset(units, transitive = [dep.units for dep in deps]))

def _arguments(ctx, output):
    arguments = ctx.actions.args()

    # A worker gets the lines of this file as its request.
    arguments.use_param_file("@%s", use_always = True)
    arguments.set_param_file_format("multiline")
    arguments.add("--debug" if ctx.attr.debug else "--release")
    arguments.add("--min-api", ctx.attr.min_api)
    arguments.add("--output", output)

    # Without a library, d8 would look for a JDK.
    arguments.add_all(ctx.files.platform, before_each = "--lib")
    return arguments

def _run_d8(ctx, arguments, inputs, output, mnemonic):
    ctx.actions.run(
        executable = ctx.executable._cortado,
        arguments = ["d8", arguments],
        inputs = depset(ctx.files.platform, transitive = [inputs]),
        outputs = [output],
        mnemonic = mnemonic,
        progress_message = "Compiling %{output}",
        execution_requirements = _REQUIREMENTS,
        toolchain = None,
    )

def _compile(ctx, unit):
    # Unlike a position in a list, this name outlasts changes to other libraries, and so does the action's cached result.
    jar = unit.jar
    name = "_dex/{}/{}/{}.zip".format(ctx.label.name, jar.owner.repo_name or "_main", jar.short_path.removeprefix("../"))
    output = ctx.actions.declare_file(name)
    arguments = _arguments(ctx, output).add("--intermediate").add(jar)
    arguments.add_all(unit.classpath, before_each = "--classpath")
    _run_d8(ctx, arguments, unit.classpath, output, "CortadoDex")
    return output

def _dex_library(ctx):
    return [_library_info(ctx)]

def _dex_binary(ctx):
    if not ctx.files.platform:
        fail("`platform` has no files")

    # Several libraries may list one jar.
    units = {unit.jar: unit for unit in _library_info(ctx).units.to_list()}
    parts = [_compile(ctx, unit) for unit in units.values()]
    output = ctx.actions.declare_file(ctx.label.name + ".zip")
    _run_d8(ctx, _arguments(ctx, output).add_all(parts), depset(parts), output, "CortadoMerge")
    return [DefaultInfo(files = depset([output]))]

_LIBRARY_ATTRIBUTES = {
    "classpath": attr.label_list(doc = "Classes that the jars use, and that the output lacks.", allow_files = [".jar"]),
    "deps": attr.label_list(doc = "The libraries that the jars use.", providers = [DexLibraryInfo]),
    "jars": attr.label_list(doc = "Jars, or targets that make them.", allow_files = [".jar"]),
}

dex_library = rule(
    doc = "Says what some jars depend on, so that they are compiled again only when that changes.",
    implementation = _dex_library,
    attrs = _LIBRARY_ATTRIBUTES,
)

dex_binary = rule(
    doc = "Makes NAME.zip, with classes.dex and any further DEX files, of its own jars and those of its libraries.",
    implementation = _dex_binary,
    attrs = _LIBRARY_ATTRIBUTES | {
        "debug": attr.bool(doc = "Whether local variables and all lines stay."),
        "min_api": attr.int(doc = "The lowest level of Android to run on.", default = 21),
        "platform": attr.label(doc = "android.jar.", allow_files = True, mandatory = True),
        "_cortado": attr.label(default = ":cortado", allow_single_file = True, executable = True, cfg = "exec"),
    },
)
