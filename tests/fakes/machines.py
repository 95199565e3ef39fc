"""Installs things on a fake host, laid out as their real installers lay them out."""

from tests.fakes.host import FakeHost
from tests.fakes.nvidia_files import cuda_files, cudnn_files
from wizard.catalog.cards import card_by_device_id
from wizard.host.base import Binary, PciDevice
from wizard.host.fresh_environ import SYSTEM_KEY, USER_KEY
from wizard.versions import parse, show

# PCI ids. The fake driver takes each card's name from the product's table, which test_compat.py checks for these.
GT_630 = "0f00"
GTX_750 = "1381"
GTX_1080 = "1b80"
RTX_2070 = "1f02"
RTX_2060_SUPER = "1f06"
RTX_3060 = "2503"
RTX_5070 = "2f04"
TOOLKITS = r"C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA"
SYSTEM32 = r"C:\Windows\System32"
GIB = 1 << 30


class Machine(FakeHost):
    def fit_card(self, device_id):
        self.pci.append(PciDevice(device_id, True, f"0000:{len(self.pci) + 1:02x}:00.0"))
        return self

    def install_driver(self, version="560.94", processes=(), free=7 * GIB):
        cards = []
        for device in self.pci:
            model = card_by_device_id(device.device_id)
            cards.append(
                {
                    "name": f"NVIDIA {model.name}",
                    "capability": show(model.capability),
                    "bus_id": device.bus_id,
                    "memory_total": 8 * GIB,
                }
            )
        watched = [card | {"memory_free": free, "processes": list(processes)} for card in cards]
        self.nvml = {"error": 0, "version": version, "cuda": 12060, "cards": watched}
        self.cuda = {"error": 0, "cuda": 12060, "cards": cards}
        return self

    def site_packages(self, python):
        if self.os == "windows":
            return self.path.dirname(python).removesuffix("\\Scripts") + r"\Lib\site-packages"
        prefix = python.rsplit("/bin/", 1)[0]
        return f"{prefix}/lib/python{self.versions[python]}/site-packages"

    def pip_install(self, python, **packages):
        site = self.site_packages(python)
        for name, version in packages.items():
            self.pip_uninstall(python, name)
            self.write(f"{site}/{name}-{version}.dist-info/METADATA")
        return self

    def pip_uninstall(self, python, name):
        site = self.site_packages(python)
        for entry in self.list_folder(site):
            if entry.startswith(f"{name}-"):
                self.remove(self.path.join(site, entry))

    def install_tensorflow(self, python, version, gpu=None, numpy="1.19.5", **others):
        if gpu is None:
            gpu = self.os != "windows" or parse(version) < (2, 11)
        package = "tensorflow_gpu" if gpu and parse(version) < (2, 1) else "tensorflow"
        self.pip_install(python, **{package: version}, numpy=numpy, **others)
        folder = f"{self.site_packages(python)}/tensorflow"
        self.write(f"{folder}/__init__.py")
        self.write(f"{folder}/python/platform/build_info.py", f"is_cuda_build = {gpu}")
        return self

    def pip_config(self, python, version):
        self.versions[python] = show(parse(version)[:2])
        self.pip_install(python, pip="24.0")
        return python


class Windows(Machine):
    def __init__(self, user="sam", vc_runtime=True):
        super().__init__("windows", rf"C:\Users\{user}")
        self.versions = {}
        self.variables = {
            "SYSTEMROOT": r"C:\Windows",
            "PROGRAMFILES": r"C:\Program Files",
            "LOCALAPPDATA": rf"{self.home()}\AppData\Local",
            "APPDATA": rf"{self.home()}\AppData\Roaming",
            "PATH": SYSTEM32,
        }
        self.set_registry(SYSTEM_KEY, Path=r"%SystemRoot%\System32")
        release = {"ProductName": "Windows 10 Home", "DisplayVersion": "22H2", "CurrentBuildNumber": "19045"}
        self.set_registry(r"HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion", **release)
        if vc_runtime:
            self.install_vc_runtime()

    def install_vc_runtime(self, version="14.40.33810.0"):
        for name in ("msvcp140.dll", "msvcp140_1.dll", "vcruntime140_1.dll"):
            self.write(rf"{SYSTEM32}\{name}", Binary(64, file_version=version))

    def add_to_path(self, entry, user=False, reopen=True):
        """`reopen`: the wizard was started afterwards."""
        key = USER_KEY if user else SYSTEM_KEY
        self.set_registry(key, Path=";".join(filter(None, (self.registry_values(key).get("path"), entry))))
        if reopen:
            self.variables["PATH"] = self.fresh_environ()["PATH"]

    def install_cuda(self, version, on_path=True, folder=None):
        folder = folder or rf"{TOOLKITS}\v{version}\bin"
        names = cuda_files("windows", version)
        needs = {"cublas": ["cublasLt"], "cusolver": ["cublas", "cublasLt"]}
        for role, name in names.items():
            imports = tuple(names[each].lower() for each in needs.get(role, ()) if each in names)
            self.write(rf"{folder}\{name}", Binary(64, imports, description=f"NVIDIA CUDA, Version {version}.1"))
        if on_path:
            self.add_to_path(folder)
        return folder

    def install_cudnn(self, version, folder, imports=()):
        main, *parts = cudnn_files("windows", version)
        self.write(rf"{folder}\{main}", Binary(64, file_version=version))
        for name in parts:
            self.write(rf"{folder}\{name}", Binary(64, imports if "cnn_infer" in name else ()))
        return folder

    def _python_files(self, prefix, version, bits=64):
        self.write(rf"{prefix}\python.exe", Binary(bits))
        self.write(rf"{prefix}\python{''.join(version.split('.')[:2])}.dll", Binary(bits))
        self.write(rf"{prefix}\include\patchlevel.h", f'#define PY_VERSION "{version}"')
        return self.pip_config(rf"{prefix}\python.exe", version)

    def install_python(self, version, prefix=None, bits=64):
        tag = ".".join(version.split(".")[:2])
        prefix = prefix or rf"{self.variables['LOCALAPPDATA']}\Programs\Python\Python{tag.replace('.', '')}"
        self.set_registry(rf"HKCU\Software\Python\PythonCore\{tag}\InstallPath", default=prefix)
        return self._python_files(prefix, version, bits)

    def install_store_python(self, tag):
        aliases = rf"{self.variables['LOCALAPPDATA']}\Microsoft\WindowsApps"
        self.write(rf"{aliases}\python.exe")
        self.write(python := rf"{aliases}\PythonSoftwareFoundation.Python.{tag}_qbz5n2kfra8p0\python.exe")
        self.add_to_path(aliases, user=True)
        return python

    def make_conda_environment(self, name, version):
        prefix = rf"{self.home()}\miniconda3\envs\{name}"
        self.write(rf"{prefix}\conda-meta\python-{version}-0.json")
        return self._python_files(prefix, version)

    def make_venv(self, prefix, base, version):
        self.write(rf"{prefix}\pyvenv.cfg", f"home = {self.path.dirname(base)}\r\nversion = {version}\r\n")
        self.write(python := rf"{prefix}\Scripts\python.exe", Binary(64))
        return self.pip_config(python, version)


class Ubuntu(Machine):
    SYSTEM_LIBRARIES = "/usr/lib/x86_64-linux-gnu"

    def __init__(self, os="linux", release="22.04"):
        super().__init__(os, "/home/sam")
        self.versions = {}
        self.variables = {"PATH": "/usr/bin"}
        self.linker_folders = [self.SYSTEM_LIBRARIES]
        self.write("/sbin/ldconfig")
        self.write("/etc/os-release", f'PRETTY_NAME="Ubuntu {release} LTS"')

    def install_cuda(self, version, registered=True):
        folder = f"/usr/local/cuda-{version}/lib64"
        for name in cuda_files("linux", version).values():
            self.write(f"{folder}/{name}", Binary(64))
        self.write(f"/usr/local/cuda-{version}/version.txt", f"CUDA Version {version}.176")
        if registered:
            self.linker_folders.insert(0, folder)
        return folder

    def install_cudnn_package(self, version, suffix=""):
        major = parse(version)[0]
        self.write(real := f"{self.SYSTEM_LIBRARIES}/libcudnn.so.{version}", Binary(64))
        self.link(link := f"{self.SYSTEM_LIBRARIES}/libcudnn.so.{major}", real)
        self.write(f"/var/lib/dpkg/info/libcudnn{major}{suffix}.list", f"/usr\n{real}\n{link}\n")

    def install_python(self, version, prefix="/usr"):
        self.write(real := f"{prefix}/bin/python{show(parse(version)[:2])}", Binary(64))
        self.link(python := f"{prefix}/bin/python3", real)
        return self.pip_config(python, version)

    def make_venv(self, prefix, base, version):
        self.write(f"{prefix}/pyvenv.cfg", f"home = {self.path.dirname(base)}\nversion = {version}\n")
        self.link(python := f"{prefix}/bin/python", base)
        return self.pip_config(python, version)

    def install_cuda_wheels(self, python, cudnn="9.29.0.40", unsearched=()):
        """The wheels of CUDA 12.9, or of 11.8 for a cuDNN before 8.9. NVRTC is not among them."""
        site = self.site_packages(python)
        runtime = "11.8.89" if parse(cudnn) < (8, 9) else "12.9.79"
        folders = {"cudart": "cuda_runtime", "cublasLt": "cublas"}
        for role, name in cuda_files("linux", runtime).items():
            self.write(f"{site}/nvidia/{folders.get(role, role)}/lib/{name}", Binary(64))
        for name in cudnn_files("linux", cudnn):
            self.write(f"{site}/nvidia/cudnn/lib/{name}", Binary(64, rpath=("$ORIGIN",)))
        self.write(f"{site}/nvidia/cuda_nvcc/nvvm/libdevice/libdevice.10.bc")
        suffix = f"cu{parse(runtime)[0]}"
        self.pip_install(python, **{f"nvidia_cuda_runtime_{suffix}": runtime, f"nvidia_cudnn_{suffix}": cudnn})
        searched = (name for name in self.list_folder(f"{site}/nvidia") if name not in unsearched)
        runpath = tuple(f"$ORIGIN/../nvidia/{name}/lib" for name in searched)
        self.write(f"{site}/tensorflow/libtensorflow_framework.so.2", Binary(64, runpath=runpath))


def working_windows(tensorflow="2.10.1", cuda="11.2", cudnn="8.1.0", python="3.10.11", card=RTX_3060):
    """The interpreter is pc.python, and the toolkit's bin folder, which also holds cuDNN, is pc.bin."""
    pc = Windows().fit_card(card).install_driver()
    pc.bin = pc.install_cudnn(cudnn, pc.install_cuda(cuda))
    pc.python = pc.make_venv(rf"{pc.home()}\tf", pc.install_python(python), python)
    return pc.install_tensorflow(pc.python, tensorflow)


def working_ubuntu(tensorflow="2.22.0", card=RTX_3060, **wheels):
    pc = Ubuntu().fit_card(card).install_driver("580.95.05")
    pc.python = pc.make_venv("/home/sam/tf", pc.install_python("3.12.3"), "3.12.3")
    pc.install_tensorflow(pc.python, tensorflow, numpy="2.2.6").install_cuda_wheels(pc.python, **wheels)
    return pc
