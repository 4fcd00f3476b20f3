"""Jupyter's own test suite for kernels."""

import jupyter_kernel_test


class PlantedTests(jupyter_kernel_test.KernelTests):
    kernel_name = "planted"
    language_name = "go"
    file_extension = ".go"

    code_hello_world = 'fmt.Println("hello, world")'
    code_stderr = 'fmt.Fprintln(os.Stderr, "oops")'
    code_generate_error = 'panic("boom")'
    code_execute_result = [{"code": "6 * 7", "result": "42"}, {"code": "x := 1.5; x + 1", "result": "2.5"}]
    code_display_data = [
        {"code": 'display.Show(display.HTML("<b>bold</b>"))', "mime": "text/html"},
        {"code": 'display.Show(display.Markdown("**bold**"))', "mime": "text/markdown"},
    ]
    completion_samples = [{"text": "covariance.CommonF", "matches": {"CommonFactor"}}]
    complete_code_samples = ["1", 'fmt.Println("hello")', "func f() int {\n\treturn 1\n}"]
    incomplete_code_samples = ["func f() {", "x := []int{1,", "s := `two\nlines"]
    invalid_code_samples = ["x := )"]
    code_inspect_sample = "mixture.New"
    code_history_pattern = "6 *"
    supported_history_operations = ("tail", "range", "search")

    # The kernel has no pager and no clear_output, so these two have no sample.
    test_pager = None
    test_clear_output = None


class WelcomeTests(jupyter_kernel_test.IopubWelcomeTests):
    kernel_name = "planted"
    support_iopub_welcome = True
