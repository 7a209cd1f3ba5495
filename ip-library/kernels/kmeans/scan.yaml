sizes:
  points: {of: [n], least: 2, most: 256}
  centres: {of: [k], least: 2, most: 4096}
  features: {of: [features], least: 2, most: 65536}
forms:
  - {name: kmeans_assign, is_search: true}
  - {name: kmeans_assign_plane, is_search: true, parameters: {features: "2"}}
  - {name: kmeans_assign_space, is_search: true, parameters: {features: "3"}}
calls:
  - names: ["cv::kmeans", "arma::kmeans", kmeans, cvKMeans2, vl_kmeans_cluster, vl_kmeans_quantize, kcluster, faiss_kmeans_clustering, "faiss::kmeans_clustering", "dkm::kmeans_lloyd", kmeans_cuda]
    differs: the library runs all steps, and the kernel is one of them
