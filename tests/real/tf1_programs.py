"""Small programs in TensorFlow 1's ways, to run on 1.15 and in TensorFlow 1 mode. Usage: FOLDER OTHER_FOLDER [NAME...]

Each leaves its numbers in FOLDER/results.json. The weights are set from their names, so equal numbers also show equal
names. Those that load a file take the one in OTHER_FOLDER.
"""

import json
import sys
import traceback
import zlib
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from tensorflow.contrib import rnn, seq2seq, slim
from tensorflow.contrib.slim.nets import resnet_v1

FOLDER, OTHER_FOLDER = sys.argv[1:3]
BATCH, STEPS, WORDS = 4, 5, 7
PROGRAMS = {}


def program(function):
    PROGRAMS[function.__name__] = function
    return function


def numbers(name, *shape):
    return np.random.RandomState(zlib.crc32(name.encode())).uniform(-0.5, 0.5, shape).astype("float32")


def words(name):
    return ((numbers(name, BATCH, STEPS) + 0.5) * WORDS).astype("int32")


IMAGES = numbers("images", BATCH, 16, 16, 3)
SEQUENCES = numbers("sequences", BATCH, STEPS, 3)
TARGETS = numbers("targets", BATCH, 2)
LENGTHS = np.array([5, 3, 4, 2], "int32")


def started_session():
    session = tf.Session(config=tf.ConfigProto(allow_soft_placement=True))
    session.run([tf.global_variables_initializer(), tf.local_variables_initializer(), tf.tables_initializer()])
    for variable in tf.trainable_variables():
        variable.load(numbers(variable.name, *variable.shape.as_list()), session)
    return session


def trained(loss, optimizer=None):
    """The loss before each of three steps."""
    with tf.control_dependencies([*tf.get_collection(tf.GraphKeys.UPDATE_OPS), loss]):
        step = (optimizer or tf.train.MomentumOptimizer(0.05, 0.9)).minimize(loss)
    with started_session() as session:
        return [session.run([loss, step])[0] for _ in range(3)]


def squared_error(outputs):
    return tf.losses.mean_squared_error(TARGETS, tf.layers.dense(tf.layers.flatten(outputs), 2))


def with_cell(cell):
    return trained(squared_error(tf.nn.dynamic_rnn(cell, tf.constant(SEQUENCES), LENGTHS, dtype=tf.float32)[0]))


@program
def placeholders_and_queues():
    row = tf.train.slice_input_producer([TARGETS], shuffle=False)
    batch = tf.train.batch(row, 3)
    scale = tf.placeholder(tf.float32, [None, 2])
    assert scale.get_shape()[1].value == 2
    with started_session() as session:
        coordinator = tf.train.Coordinator()
        threads = tf.train.start_queue_runners(session, coordinator)
        result = session.run(tf.div(batch, scale), {scale: [[2, 4]]})
        coordinator.request_stop()
        coordinator.join(threads)
    return result


@program
def layers_with_batch_normalization():
    net = tf.layers.conv2d(tf.constant(IMAGES), 4, 3, activation=tf.nn.relu)
    net = tf.layers.batch_normalization(net, training=tf.placeholder_with_default(True, ()))
    return trained(squared_error(tf.layers.conv2d_transpose(net, 2, 3, 2)), tf.train.AdamOptimizer(1e-4))


@program
def contrib_layers():
    layers = tf.contrib.layers
    with slim.arg_scope([slim.conv2d], normalizer_fn=slim.batch_norm, weights_regularizer=layers.l2_regularizer(0.1)):
        net = slim.repeat(tf.constant(IMAGES), 2, slim.conv2d, 4, 3, weights_initializer=layers.xavier_initializer())
    net = layers.layer_norm(layers.instance_norm(slim.max_pool2d(net, 2)))
    return trained(squared_error(net) + tf.losses.get_regularization_loss(), tf.contrib.opt.NadamOptimizer(1e-3))


@program
def moving_average_of_losses():
    tf.get_variable("weights", [3], regularizer=tf.nn.l2_loss)
    losses = tf.get_collection(tf.GraphKeys.REGULARIZATION_LOSSES)
    averages = tf.train.ExponentialMovingAverage(0.9)
    update = averages.apply(losses)
    with started_session() as session:
        session.run(update)
        return session.run([averages.average(losses[0]), tf.add_n(losses)])


@program
def slim_resnet():
    with slim.arg_scope(resnet_v1.resnet_arg_scope()):
        net, _ends = resnet_v1.resnet_v1(tf.constant(IMAGES), [resnet_v1.resnet_v1_block("block", 4, 2, 2)])
    return trained(squared_error(net))


@program
def plain_cells():
    cells = [rnn.BasicLSTMCell(4), rnn.GRUCell(4), rnn.LayerNormBasicLSTMCell(4), rnn.NASCell(4)]
    return with_cell(rnn.MultiRNNCell(cells))


@program
def block_cells():
    return with_cell(rnn.MultiRNNCell([rnn.LSTMBlockCell(4), rnn.GRUBlockCellV2(4)]))


@program
def fused_cell():
    outputs, _state = rnn.LSTMBlockFusedCell(4)(tf.transpose(SEQUENCES, [1, 0, 2]), dtype=tf.float32)
    return trained(squared_error(tf.transpose(outputs, [1, 0, 2])))


@program
def attention_decoder():
    attention = seq2seq.BahdanauAttention(4, tf.constant(SEQUENCES), LENGTHS)
    cell = seq2seq.AttentionWrapper(rnn.GRUCell(4), attention)
    helper = seq2seq.TrainingHelper(tf.constant(SEQUENCES), [STEPS] * BATCH)
    decoder = seq2seq.BasicDecoder(cell, helper, cell.zero_state(BATCH, tf.float32), tf.layers.Dense(WORDS))
    logits = seq2seq.dynamic_decode(decoder)[0].rnn_output
    return trained(seq2seq.sequence_loss(logits, tf.constant(words("y")), tf.sequence_mask(LENGTHS, dtype=tf.float32)))


@program
def beam_search():
    state = seq2seq.tile_batch(tf.constant(numbers("state", BATCH, 4)) * 8, 3)
    embedding = tf.constant(numbers("embedding", WORDS, 4)) * 8
    decoder = seq2seq.BeamSearchDecoder(rnn.GRUCell(4), embedding, [1] * BATCH, 2, state, 3, tf.layers.Dense(WORDS))
    found = seq2seq.dynamic_decode(decoder, maximum_iterations=6)[0].predicted_ids
    return started_session().run(found)


@program
def beams_of_other_lengths():
    ids, parents = (np.random.RandomState(seed).randint(5, size=(9, 30, 5)).astype("int32") for seed in (1, 2))
    return started_session().run(seq2seq.gather_tree(ids, parents, np.arange(30, dtype="int32") % 11 + 1, 4))


@program
def legacy_seq2seq():
    inputs = tf.unstack(tf.constant(words("x")), axis=1)
    outputs, _state = tf.contrib.legacy_seq2seq.embedding_attention_seq2seq(
        inputs, inputs, rnn.GRUCell(4), WORDS, WORDS, 3
    )
    return trained(tf.contrib.legacy_seq2seq.sequence_loss(outputs, inputs, [tf.ones(BATCH)] * STEPS))


@program
def crf():
    scores = tf.layers.dense(tf.constant(SEQUENCES), WORDS)
    likelihood, transitions = tf.contrib.crf.crf_log_likelihood(scores, tf.constant(words("y")), tf.constant(LENGTHS))
    tags = started_session().run(tf.contrib.crf.crf_decode(scores, transitions, tf.constant(LENGTHS))[0])
    return [*trained(-tf.reduce_mean(likelihood)), *tags.flat]


@program
def rotated_images():
    return trained(squared_error(tf.contrib.image.rotate(tf.layers.conv2d(tf.constant(IMAGES), 2, 1), 0.3, "BILINEAR")))


@program
def distributions_and_signals():
    normal = tf.contrib.distributions.MultivariateNormalDiag(tf.get_variable("mean", [2]), [1.0, 2.0])
    spectrum = tf.abs(tf.contrib.signal.stft(numbers("sound", 64), 16, 8))
    return [*trained(-tf.reduce_mean(normal.log_prob(TARGETS))), *started_session().run(spectrum).flat]


@program
def scipy_optimizer():
    weights = tf.get_variable("weights", [2])
    optimizer = tf.contrib.opt.ScipyOptimizerInterface(tf.reduce_sum((weights - TARGETS) ** 2), method="L-BFGS-B")
    with started_session() as session:
        optimizer.minimize(session)
        return session.run(weights)


@program
def text_and_tables():
    settings = tf.contrib.training.HParams(size=2).parse("size=3")
    ids = next(tf.contrib.learn.preprocessing.VocabularyProcessor(settings.size).fit_transform(["b a b"]))
    table = tf.contrib.lookup.index_table_from_tensor(["a", "b"])
    data = tf.data.Dataset.from_tensor_slices(["b", "a", "c"]).apply(tf.contrib.data.map_and_batch(table.lookup, 3))
    iterator = data.make_initializable_iterator()
    with started_session() as session:
        session.run(iterator.initializer)
        return [*ids, *session.run(iterator.get_next())]


@program
def estimator_as_in_bert():
    def model(features, mode, params):
        weights = tf.get_variable("weights", initializer=numbers("weights", 2))
        loss = tf.reduce_mean((features - weights) ** 2)
        step = tf.contrib.layers.optimize_loss(loss, tf.train.get_global_step(), 0.1, "SGD")
        return tf.contrib.tpu.TPUEstimatorSpec(mode, loss=loss, train_op=step)

    def inputs(params):
        return tf.data.Dataset.from_tensor_slices(TARGETS).batch(params["batch_size"])

    config = tf.contrib.tpu.RunConfig(model_dir=f"{FOLDER}/estimator")
    estimator = tf.contrib.tpu.TPUEstimator(model, config=config, use_tpu=False, train_batch_size=2, eval_batch_size=2)
    return estimator.train(inputs).evaluate(inputs)["loss"]


@program
def checkpoint_of_the_other():
    loss = squared_error(tf.nn.dynamic_rnn(rnn.LSTMCell(4), tf.constant(SEQUENCES), dtype=tf.float32)[0])
    with started_session() as session:
        tf.train.Saver().save(session, f"{FOLDER}/model.ckpt")
        session.run(tf.global_variables_initializer())
        slim.assign_from_checkpoint_fn(f"{OTHER_FOLDER}/model.ckpt", slim.get_variables_to_restore())(session)
        frozen = tf.graph_util.convert_variables_to_constants(session, session.graph_def, [loss.op.name])
    with tf.Graph().as_default():
        return tf.Session().run(tf.import_graph_def(frozen, return_elements=[loss.name]))


def keras_model(keras, name):
    keras.backend.clear_session()
    layers = keras.layers
    body = [layers.Conv1D(4, 2, input_shape=(STEPS, 3)), layers.BatchNormalization(), layers.LSTM(4), layers.Dense(2)]
    model = keras.Sequential(body)
    for index, weight in enumerate(model.trainable_weights):
        keras.backend.set_value(weight, numbers(str(index), *keras.backend.int_shape(weight)))
    model.compile(keras.optimizers.SGD(lr=0.1), "mse")
    batches = iter(lambda: (SEQUENCES, TARGETS), None)
    losses = model.fit_generator((each for each in batches), 1, epochs=3, verbose=0, workers=0).history["loss"]
    model.save(f"{FOLDER}/{name}")
    loaded = keras.models.load_model(f"{OTHER_FOLDER}/{name}")
    slope = keras.backend.function([loaded.input], keras.backend.gradients(loaded.output, loaded.input))([SEQUENCES])
    return [*losses, *loaded.predict(SEQUENCES).flat, *slope[0].flat]


@program
def separate_keras():
    return keras_model(keras, "keras.h5")


@program
def tensorflows_keras():
    return keras_model(tf.keras, "tf_keras.h5")


results = {}
for name in sys.argv[3:] or PROGRAMS:
    tf.reset_default_graph()
    try:
        results[name] = np.ravel(PROGRAMS[name]()).astype(float).tolist()
    except Exception:
        results[name] = traceback.format_exc()
Path(FOLDER, "results.json").write_text(json.dumps(results))
