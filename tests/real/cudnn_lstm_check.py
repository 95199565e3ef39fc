"""Run inside a TensorFlow environment. No test has a GPU, so this checks all that can be checked of the cuDNN path."""

from pathlib import Path

import numpy as np
import tensorflow as tf
import wizard_engines
import wizard_judge
import wizard_workloads as work

inputs, parameters = work.lstm_inputs()

# The reference gives what the real cuDNN gave on a real card, with room to spare under the judge's tolerance.
recorded = np.load(str(Path(__file__).parents[1] / "data/h100/cudnn_lstm.npz"))
on_card = [recorded[name] for name in ("output", "inputs_gradient", "parameters_gradient")]
engine = wizard_engines.make_engine("/device:CPU:0", False)
on_processor = engine.results("/device:CPU:0", work.plain_lstm, [inputs, parameters])
assert float(wizard_judge.largest_difference(on_card, on_processor)) < wizard_judge.TOLERANCE / 10

# The operation accepts our arguments, and has a gradient for both inputs.
with tf.Graph().as_default() as graph:
    tensors = [tf.constant(inputs), tf.constant(parameters)]
    output = work.cudnn_lstm(*tensors)
    assert output.shape.as_list() == [work.STEPS, work.BATCH, work.UNITS]
    assert None not in tf.gradients(wizard_engines.weighted_sum(output), tensors)
    assert any(operation.type.startswith("CudnnRNNBackprop") for operation in graph.get_operations())

# The reference reads the parameters as Keras packs a layer's weights for cuDNN.
if not tf.__version__.startswith("1."):
    layer = tf.keras.layers.LSTM(work.UNITS, return_sequences=True, bias_initializer="random_normal")
    expected = layer(inputs.transpose(1, 0, 2)).numpy().transpose(1, 0, 2)
    kernel, recurrent, bias = layer.get_weights()
    gates = np.split(kernel, 4, axis=1) + np.split(recurrent, 4, axis=1)
    packed = np.concatenate([gate.T.ravel() for gate in gates] + [0 * bias, bias])
    np.testing.assert_allclose(work.plain_lstm(inputs, packed).numpy(), expected, atol=1e-5)
print("checked")
